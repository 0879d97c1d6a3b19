"""The simulator's speed on one core, with all checkers on: meson test -C build --benchmark -v simulator"""

from sim_support import simulate

POINTS = [("gemm", "naive", "f32", "384", "16x16"), ("gemm", "tiled", "f32", "384", "16x16"),
          ("gemm", "register", "f32", "384", "16x16"), ("gemv", "naive", "f32", "1024", "32x8"),
          ("axpy", "naive", "f32", "500000", "256x1"), ("gemv", "naive", "f32", "4096", "32x8"),
          ("axpy", "naive", "f32", "8000000", "256x1")]

for point, report in simulate(POINTS).items():
    print(f"{' '.join(point[:4]):28} {report['accesses'] / report['seconds'] / 1e6:6.0f} million accesses a second")
