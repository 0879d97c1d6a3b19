"""Timing CUDA files, in `run --kernel` and in the marks of a class."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "check"))
from check_support import CASES, FAULTS, INDICES, SQUARE, CheckTest, kernel, main_with_nvcc  # noqa: E402
from support import read_rows  # noqa: E402


class Race(CheckTest):
    def race(self, *arguments, **options):
        return [
            row
            for row in self.sweep("--variant", "naive", "--kernel", *arguments, **options)
            if row["variant"] != "naive"
        ]

    def test_blocks_follow_a_swept_tile(self):
        rows = self.race(CASES / "two_barriers.cu", "--define", "TILE=8,16", "--size", "100")
        self.assertEqual(
            [(row["params"], row["block"], row["status"]) for row in rows],
            [("TILE=8", "8x8", "ok"), ("TILE=16", "16x16", "ok")],
        )
        self.assertEqual(rows[1]["shared_bytes"], "2048")

    def test_a_tile_follows_swept_blocks(self):
        self.assert_all_ok(
            self.race(CASES / "two_barriers.cu", "--define", "TILE=block.x", "--block", "8x8,16x16", "--size", "100"), 2
        )

    def test_a_block_that_a_tile_fixes_is_kept(self):
        rows = self.race(CASES / "two_barriers.cu", "--block", "8x8,16x16", "--size", "100")
        self.assertEqual([(row["block"], row["status"]) for row in rows], [("32x32", "ok")])

    def test_a_host_function_follows_the_block(self):
        rows = self.race(FAULTS / "block_argument.cu", "--args", "a,b,c,n,block.x", "--block", "2x2,16x16",
                         "--size", "1024")
        self.assertEqual([(row["block"], row["status"]) for row in rows], [("2x2", "ok"), ("16x16", "ok")])
        self.assertGreater(float(rows[0]["min_ms"]), 3 * float(rows[1]["min_ms"]))

    def test_it_is_timed_only_where_it_is_right(self):
        rows = self.race(CASES / "no_guard.cu", "--size", "64,70", "--block", "16x16", status=1)
        self.assertEqual([(row["type"], row["status"]) for row in rows], [("f64", "ok"), ("f64", "wrong")])

    def test_work_on_another_stream_is_timed(self):
        """The kernel waits 5 ms by the GPU's own clock, so no honest time can be less."""
        wait = """unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < 5000000);"""
        self.write(
            "mine.cu",
            kernel(indices=INDICES + wait)
            + f"""void solve({SQUARE}) {{
    static cudaStream_t aside;
    if (!aside) cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking);
    multiply<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16), 0, aside>>>(a, b, c, n);
}}""",
        )
        [row] = self.race("mine.cu", "--size", "64")
        self.assertGreater(float(row["min_ms"]), 4.9)


class Marks(CheckTest):
    def test_jobs_share_the_gpu(self):
        unwritten = self.write("first_row.cu", kernel(store="if (row == 0) c[col] = sum;"))
        self.gemmlab("check", "--jobs", 3, "--out", "marks.csv", CASES / "plain.cu", unwritten,
                     CASES / "two_barriers.cu", status=1)
        self.assertEqual([(row["verdict"], row["median_ms"] != "") for row in read_rows(self.folder / "marks.csv")],
                         [("correct", True), ("wrong (unwritten)", False), ("correct", True)])


if __name__ == "__main__":
    main_with_nvcc()
