"""The tensor-core variants are right at every size, and their rows say what they are."""

from gpu_support import AWKWARD, F64_TILES, PLANTED, TENSOR_TILES, WORTH_SPLITTING, main
from support import ProgramTest

# For each: the oldest card that runs it on tensor cores, the ceiling that applies, and the bits that it keeps.
STATED = {
    ("tensor", "f16"): (70, "tensor", "11"),
    ("tensor", "bf16"): (80, "tensor", "8"),
    ("tensor", "f64"): (80, "tensor", "53"),
    ("split", "f32"): (70, "split", "22"),
    ("split", "i32"): (72, "split", ""),
    ("cublas-tf32", "f32"): (80, "tensor", "11"),
}

# On an H100, rows that are not aligned are read in each of three ways. First they are padded: in A, in B, in both, and
# with splits. Then they are shifted: likewise, and with several tiles for a block. Last come WMMA's three small tiles,
# each with pairs and with single elements.
UNALIGNED = ("700x904x475,700x901x480,900x1001x2001,600x100x2001,"
             "9001x40x2003,24x9001x2000,257x255x20001,60001x100x403,"
             "1500x2806x10,1501x2807x9,9000x30x22,9001x29x21,60x70x2002,131x67x259")


class TensorCores(ProgramTest):
    def measure(self, sizes):
        """The rows that this card can run. The others must be skipped, with the reason."""
        rows = self.sweep("--max-time", 60, "--type", "f32,f64,i32,f16,bf16", "--size", sizes,
                          "--variant", "tensor,split,cublas-tf32")
        self.assertEqual(len(rows), len(STATED) * len(sizes.split(",")))
        runnable = []
        for row in rows:
            if int(row["gpu_arch"][3:]) < STATED[row["variant"], row["type"]][0]:
                self.assert_untimed(row, "skipped", "unsupported", "needs the tensor cores of compute capability")
            else:
                self.assertEqual((row["status"], row["note"]), ("ok", ""), row)
                runnable.append(row)
        return runnable

    def test_every_shape_and_tiling(self):
        for row in self.measure(f"{AWKWARD['gemm']},{TENSOR_TILES},8x8x300000,9x7x40001,4200000x3x2"):
            self.assertEqual((row["unit"], row["precision_bits"]), STATED[row["variant"], row["type"]][1:])
            if row["type"] == "i32":
                self.assertEqual(row["error"], "0")

    def assert_tensor_is_right(self, types, sizes):
        rows = self.sweep("--once", "--type", types, "--size", sizes, "--variant", "tensor")
        self.assertEqual(len(rows), len(types.split(",")) * len(sizes.split(",")))
        for row in rows:
            is_too_old = int(row["gpu_arch"][3:]) < STATED["tensor", row["type"]][0]
            self.assertEqual(row["status"], "skipped" if is_too_old else "ok", row)

    def test_every_way_to_read_unaligned_rows(self):
        self.assert_tensor_is_right("f16,bf16,f64", UNALIGNED)

    def test_every_tile_in_f64(self):
        self.assert_tensor_is_right("f64", F64_TILES)

    def test_each_has_a_ceiling_and_stays_under_it(self):
        rows = self.measure("2048")
        ceilings = {(row["variant"], row["type"]): row["gflops"] for row in self.ceilings}
        for row in rows:
            if 80 <= int(row["gpu_arch"][3:]) <= 90:
                self.assertLess(float(row["gflops"]), 1.05 * float(ceilings[row["unit"], row["type"]]), row)

    def test_a_row_names_the_code_that_ran(self):
        built_for = self.gemmlab("info").stdout.split("GPU code:")[1].splitlines()[0]
        ran = {(row["variant"], row["type"], row["n"]): row for row in self.measure("63,64")}
        for (variant, kind, size), row in ran.items():
            hopper = row["gpu_arch"] == "sm_90" and "sm_90" in built_for
            if kind in ("f16", "bf16"):
                # A small product with unaligned rows goes to WMMA on every card.
                self.assertEqual(row["library"], "built-in wgmma" if hopper and size == "64" else "built-in WMMA")
            elif (variant, kind) == ("split", "f32") and hopper:
                self.assertEqual(row["library"], "built-in tuned")
            else:
                self.assertRegex(row["library"], "^built-in mma" if kind == "f64" else "^cuBLAS")

    def test_split_keeps_the_products_that_earn_it_back(self):
        rows = self.sweep("--once", "--type", "f32", "--size", WORTH_SPLITTING, "--variant", "split")
        if int(rows[0]["gpu_arch"][3:]) < STATED["split", "f32"][0]:
            self.skipTest("the card has no tensor cores")
        self.assert_all_ok(rows, len(WORTH_SPLITTING.split(",")))
        for row in rows:
            self.assertRegex(row["library"], "^(built-in wgmma|cuBLAS)")

    def test_every_preset_has_the_tensor_figure_and_keeps_to_its_size(self):
        for preset, most in [("quick", 220), ("standard", 640), ("full", 1220)]:
            plan = self.gemmlab("run", "--preset", preset, "--dry-run", env={"OMP_NUM_THREADS": "16"})
            self.assertIn("gemm f16 4096 tensor", plan.stdout.splitlines())
            self.assertLessEqual(int(plan.stderr.split("Points: ")[1].split(".")[0]), most)

    def test_cublas_in_f16(self):
        sizes = f"{AWKWARD['gemm']},8x8x300000"
        rows = self.sweep("--max-time", 60, "--type", "f16", "--size", sizes, "--variant", "cublas")
        self.assert_all_ok(rows, len(sizes.split(",")))

    def test_half_a_word_beyond_the_output_is_noticed(self):
        for row in self.sweep("--type", "f16", "--size", "3,4", "--variant", "half_overrun", status=1, env=PLANTED):
            self.assert_untimed(row, "wrong", "out-of-bounds", "outside C")


if __name__ == "__main__":
    main()
