"""Both OpenACC variants on a GPU. The program's own verification is the judge."""

import os
import subprocess
import sys
from pathlib import Path

from support import PROGRAM, ROOT, ProgramTest, environment

sys.path.insert(0, str(ROOT / "tests" / "gpu"))
from gpu_support import AWKWARD, main  # noqa: E402

BOTH = ("--variant", "acc,acc-cublas")


class OpenAcc(ProgramTest):
    def test_awkward_sizes(self):
        for op in "gemm", "gemv", "gemv-t", "transform", "axpy":
            sizes = AWKWARD[op]
            with self.subTest(op):
                variants = ["acc"] if op == "transform" else ["acc", "acc-cublas"]
                rows = self.sweep("--op", op, "--type", "f32,f64", "--size", sizes, "--variant", ",".join(variants),
                                  "--once")
                self.assert_all_ok(rows, 2 * len(variants) * len(sizes.split(",")))

    def test_more_work_than_gangs(self):
        self.assert_all_ok(self.sweep("--op", "gemv,gemv-t", "--type", "f32", "--size", "9000001x3,3x9000001", *BOTH,
                                      "--once"), 8)

    def test_transfers_are_timed_apart_and_cuda_variants_share_the_worker(self):
        rows = self.sweep("--op", "gemv", "--type", "f32", "--size", "1000,2001", "--memory", "pageable,pinned",
                          "--variant", "acc,cublas,acc-cublas,naive", "--device", "0")
        self.assert_all_ok(rows, 16)
        for row in rows:
            parts = [float(row[column]) for column in ("alloc_ms", "upload_ms", "download_ms")]
            self.assertGreater(min(parts), 0)
            self.assertGreater(float(row["total_ms"]), sum(parts))
            self.assertEqual("OpenACC" in row["library"], row["variant"].startswith("acc"))
            self.assertEqual("kernels timed alone" in row["library"], row["variant"] == "acc")
        self.assertNotIn("libgomp", self.last.stderr)

    def test_a_run_on_the_host_is_skipped(self):
        rows = self.sweep("--type", "f32", "--size", "64", *BOTH, "--once", env={"ACC_DEVICE_TYPE": "host"})
        self.assertEqual(len(rows), 2)
        for row in rows:
            self.assert_untimed(row, "skipped", "host-fallback", "ACC_DEVICE_TYPE")

    def test_the_example(self):
        example = Path(PROGRAM).parent / "tests" / "kernels" / "openacc" / "example"
        result = subprocess.run([example], env=environment(), capture_output=True, encoding="utf-8", timeout=60)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "0 of 60000 elements are wrong\n", ""))


if __name__ == "__main__":
    info = subprocess.run([PROGRAM, "info"], env=environment(), capture_output=True, encoding="utf-8").stdout
    if "Library: OpenACC" not in info and "GEMMLAB_REQUIRE_GPU" not in os.environ:
        print(f"skipped: OpenACC has no GPU here\n{info}")
        sys.exit(77)
    main()
