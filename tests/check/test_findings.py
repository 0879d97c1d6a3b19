"""What the simulator's checkers see, as `gemmlab check` tells it: the line, the thread and the array."""

from check_support import INDICES, CudaTest, kernel, main_with_nvcc

STORE = "c[row * n + col] = sum;"


class Findings(CudaTest):
    def finds(self, text, verdict, *patterns):
        return self.verdict(text, verdict, *patterns, options="--device sim --size 8 --block 8x8 --grid 1")

    def test_past_a_constant(self):
        text = "__constant__ float zeros[4] = {0}; " + kernel(store="c[row * n + col] = sum + 0 * zeros[col];")
        self.finds(text, "wrong (out-of-bounds)", r"thread \(4, 0\) of block \(0, 0\) reads zeros\[4\].*mine\.cu:6")

    def test_two_files_that_are_wrong_on_the_same_line(self):
        self.write("more.h", "\n" * 5 + "__device__ void mark_end(float *c, int n) { c[n * n + 9] = 0; }\n")
        store = STORE + " if (row + col == 0) c[n * n] = 0, mark_end(c, n);"
        self.finds('#include "more.h"\n' + kernel(store=store).replace("{\n", "{", 1), "wrong (out-of-bounds)",
                   r"mine\.cu:6", r"more\.h:6")

    def test_past_a_local_array(self):
        store = "volatile float own[4]; for (int i = 0; i <= col; i++) own[i] = sum; c[row * n + col] = own[0];"
        self.finds(kernel(store=store), "wrong (out-of-bounds)", r"writes byte 16 of a local array.*mine\.cu:6")

    def test_a_misaligned_load(self):
        load = "float4 pack = *(const float4 *)(a + 1); if (pack.x + pack.y + pack.z + pack.w > 1e9) __trap();"
        self.finds(kernel(indices=INDICES + load), "wrong (crash)", r"reads A\[0\]\[1\], 16 bytes at once.*mine\.cu:2")

    def test_a_barrier_that_part_of_a_block_reaches(self):
        store = f"if (row < 4) {{ __syncthreads(); {STORE} }}\nelse {{ {STORE} __syncthreads(); c[col] += 0; }}"
        self.finds(kernel(store=store), "wrong (race)", r"waits at this barrier while .* waits at the one at mine\.cu")

    def test_a_value_that_nobody_wrote(self):
        store = "__shared__ float spare[64]; if (col) spare[row * 8 + col] = 0; __syncthreads();\n" \
                "c[row * n + col] = sum + spare[row * 8 + col];"
        self.finds(kernel(store=store), "wrong (mismatch)", r"reads spare\[0\], which nobody wrote \(mine\.cu:7\)")

    def test_an_assertion(self):
        self.finds("#include <assert.h>\n" + kernel(store="assert(col < 7); " + STORE), "wrong (crash)",
                   r"the assertion `col < 7` fails in thread \(7, 0\).*mine\.cu:7")

    def test_what_it_cannot_run_is_named_and_is_nobody_s_fault(self):
        self.check(self.write("mine.cu", kernel(store='asm volatile("pmevent 1;"); ' + STORE)), "--device sim",
                   "undetermined", "does not support pmevent: run it on a GPU", status=3)

    def test_what_it_cannot_run_is_named_in_any_operation(self):
        text = '__global__ void f(const float *x, float *s, int n) { asm volatile("pmevent 1;"); atomicAdd(s, *x); }'
        self.verdict(text, "undetermined", "does not support pmevent", options="--device sim", status=3)

    def test_a_race_is_told_the_same_every_time(self):
        text = kernel(store=STORE + " c[0] = sum;")
        self.assertEqual(*(self.finds(text, "wrong (race)", "nothing orders the two") for _ in range(2)))


if __name__ == "__main__":
    main_with_nvcc()
