"""Every GPU variant is right at every size and with every block. The program's own verification is the judge."""

from gpu_support import AWKWARD, SPLIT_K_TILES, WHOLE_TILES, floats_of, main
from support import ProgramTest

# The variants of each operation: those that take a block, and the rest.
VARIANTS = {
    "gemm": ("naive,tiled", "register,tuned,cublas"),
    "gemv": ("naive,tiled", "tuned,cublas"),
    "gemv-t": ("naive,constant,tiled", "tuned,cublas"),
    "transform": ("naive,constant,tiled", "tuned,cublas"),
    "axpy": ("naive", "tuned,cublas"),
    "add": ("naive", "tuned,cublas"),
    "transpose": ("naive,tiled,padded", "tuned,cublas"),
    "sum": ("naive,tiled", "tuned,cub"),
    "conv": ("naive,constant,tiled", "tuned"),
}
BLOCKS = "1x1,7x5,32x8,256x4,1024x1,1x1024"


def length(text):
    return len(text.split(","))


class Kernels(ProgramTest):
    def test_awkward_sizes_and_blocks(self):
        for op, (with_block, without) in VARIANTS.items():
            with self.subTest(op):
                rows = self.sweep("--op", op, "--type", floats_of(op), "--size", AWKWARD[op], "--block", BLOCKS,
                                  "--variant", f"{with_block},{without}", "--once")
                per_size = length(with_block) * length(BLOCKS) + length(without)
                self.assert_all_ok(rows, length(floats_of(op)) * length(AWKWARD[op]) * per_size)

    def test_i32_is_exact(self):
        rows = self.sweep("--type", "i32", "--size", AWKWARD["gemm"], "--block", "7x5,32x32",
                          "--variant", "naive,tiled,register,tuned", "--once")
        self.assert_all_ok(rows, 6 * length(AWKWARD["gemm"]))
        self.assertEqual({row["error"] for row in rows}, {"0"})

    def test_sum_of_i32_and_of_more_than_one_wave(self):
        rows = self.sweep("--op", "sum", "--type", "f32,f64,i32", "--size", "1,1025,9000001", "--block", "7x5",
                          "--variant", "naive,tiled,tuned,cub", "--once")
        self.assert_all_ok(rows, 36)
        self.assertEqual({row["error"] for row in rows if row["type"] == "i32"}, {"0"})

    def test_only_a_filter_too_wide_for_its_memory_is_refused(self):
        rows = self.sweep("--op", "conv", "--size", "9x11x127,9x11x129", "--block", "2x2,1024x1", "--once",
                          "--variant", "naive,constant,tiled,tuned")
        self.assertEqual(len(rows), 14)
        refused = [(row["variant"], row["k"], row["reason"]) for row in rows if row["status"] != "ok"]
        self.assertEqual(sorted(refused), [("constant", "129", "unsupported")] * 2 + [("tiled", "127", "unsupported")]
                         + [("tiled", "129", "unsupported")] * 2)

    def test_every_plan_of_tuned_gemm(self):
        sizes = f"{WHOLE_TILES},{SPLIT_K_TILES},500,1537,2047,3000x60x1001,8x8x300000"
        rows = self.sweep("--type", "f32,f64,i32", "--size", sizes, "--variant", "tuned")
        self.assert_all_ok(rows, 3 * length(sizes))

    def test_every_plan_of_tuned_gemv(self):
        sizes = "2048,3001,100000x100,100x100000,100000x301,50000x1028,300000x33,1000000x4,9x300001,8400x8400"
        rows = self.sweep("--op", "gemv,gemv-t", "--type", "f32,f64", "--size", sizes, "--variant", "tuned")
        self.assert_all_ok(rows, 4 * length(sizes))

    def test_more_than_65535_blocks_in_y(self):
        self.assert_all_ok(self.sweep("--type", "f32", "--size", "4200000x3x2", "--block", "1x1,16x16", "--once",
                                      "--variant", "naive,tiled,register,tuned"), 6)
        self.assert_all_ok(self.sweep("--op", "gemv-t", "--type", "f32", "--size", "2200000x3", "--block", "4x1",
                                      "--variant", "tiled,tuned", "--once"), 2)
        self.assert_all_ok(self.sweep("--op", "transpose", "--type", "f32", "--size", "2200000x2,2x4200000", "--once",
                                      "--block", "16x16", "--variant", "naive,tiled,padded,tuned"), 8)
        self.assert_all_ok(self.sweep("--op", "conv", "--size", "2200000x2x3", "--block", "16x16", "--once",
                                      "--variant", "naive,constant,tiled,tuned"), 4)


if __name__ == "__main__":
    main()
