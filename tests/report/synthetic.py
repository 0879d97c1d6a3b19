"""Made-up results files for the tests. The times follow simple formulas, so a test can work out the right answer."""

import csv
import io
import math
import re

from support import ROOT

COLUMNS = re.findall(r"^[A-Z]+\((\w+)", (ROOT / "core" / "columns.def").read_text(), re.MULTILINE)
CPU_GFLOPS = {"serial": 1, "omp": 0.9, "omp-blocked": 5, "openblas": 20}  # for each thread
GPU_GFLOPS = {"naive": 1000, "tiled": 2000, "tuned": 8000, "cublas": 10000}
SIZES = {"gemm": [128, 256, 512, 1024], "gemv": [1024, 4096], "gemv-t": [1024, 4096],
         "transform": [1 << 20, 1 << 22], "axpy": [1 << 20, 1 << 22]}
BLOCKS = {"gemm": "16x16", "gemv": "256x1", "gemv-t": "32x8", "transform": "64x4", "axpy": "256x1"}


def shape(op, size):
    names = {"gemm": "mnk", "gemv": "mn", "gemv-t": "mn"}.get(op, "n")
    return dict(zip(names, size if isinstance(size, tuple) else [size] * 3))


def flops(op, size):
    return (32 if op == "transform" else 2) * math.prod(shape(op, size).values())


class Run:
    def __init__(self, host="alpha", gpu="Test GPU", **facts):
        self.rows = []
        self.facts = {"host": host, "cpu": "Test CPU", "cores": 4, "gpu": gpu, "gpu_uuid": gpu and f"GPU-{host}",
                      "run_id": f"run-{host}", "started_utc": "2026-01-01T00:00:00Z", "format": 1, "driver": "580.1",
                      "pcie": "gen5 x16", "clock_mhz": 1980, **facts}

    def point(self, variant, ms, size=1024, op="gemm", spread=0.005, **cells):
        row = {"kind": "point", "op": op, "type": "f32", "variant": variant, "status": "ok", "unit": "fma",
               **shape(op, size), **self.facts}
        if ms:
            row.update(median_ms=ms, gflops=flops(op, size) / ms / 1e6, error=1.5e-7, samples=21,
                       ci_low_ms=ms * (1 - spread), ci_high_ms=ms * (1 + spread))
        if variant in CPU_GFLOPS:
            row.update(device="cpu", threads=1 if variant == "serial" else self.facts["cores"])
        else:
            row.update(device="gpu", cache="cold", memory="pageable",
                       block=BLOCKS.get(op) if variant in ("naive", "tiled") else "")
            if ms:
                row.update(alloc_ms=0.25, upload_ms=0.5, download_ms=0.25, total_ms=ms + 1)
        self.rows.append({**row, **cells})
        return self

    def ceilings(self, device, gflops, gbps):
        row = {"kind": "ceiling", "status": "ok", "device": device, **self.facts}
        self.rows += [{**row, "variant": "fma", "type": "f32", "gflops": gflops},
                      {**row, "variant": "read", "gbps": gbps}]
        return self

    def tensor_ceiling(self, type_name, gflops, unit="tensor"):
        self.rows.append({"kind": "ceiling", "status": "ok", "device": "gpu", "variant": unit, "type": type_name,
                          "gflops": gflops, **self.facts})
        return self

    def preset(self, ops=tuple(SIZES), gpu_speed=1.0):
        """Each variant at its rate in the tables above, which is a hundredth as much outside gemm."""
        for op in ops:
            for size in SIZES[op]:
                work = flops(op, size) / 1e6 * (1 if op == "gemm" else 100)
                for variant, rate in CPU_GFLOPS.items():
                    self.point(variant, work / rate / (1 if variant == "serial" else self.facts["cores"]), size, op)
                for variant, rate in GPU_GFLOPS.items() if self.facts["gpu"] else ():
                    self.point(variant, work / rate / gpu_speed, size, op)
        self.ceilings("cpu", 200, 40)
        return self.ceilings("gpu", 20000, 1000) if self.facts["gpu"] else self

    def sweeps(self):
        """Blocks of tiled gemm, of which 32x8 is the best by 25%; and threads of omp, which scales perfectly."""
        for size in (512, 1024):
            ms = flops("gemm", size) / 1e6 / GPU_GFLOPS["tiled"]
            for block, factor in {"8x8": 2, "16x8": 1.5, "32x8": 0.8, "8x16": 4, "32x16": 1.2}.items():
                self.point("tiled", ms * factor, size, block=block)
        for threads in (1, 2):
            self.point("omp", flops("gemm", 512) / 1e6 / CPU_GFLOPS["omp"] / threads, 512, threads=threads)
        return self

    def stop_after(self, count):
        """As if the run had died there."""
        self.rows = [{**row, "planned": len(self.rows)} for row in self.rows[:count]]
        return self

    def table(self):
        def cell(value):
            return f"{value:.6g}" if isinstance(value, float) else str(value)
        return [COLUMNS] + [[cell(row.get(column, "")) for column in COLUMNS] for row in self.rows]

    def save(self, path):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(csv_text(self.table()).encode())
        return path


def csv_text(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()
