"""The verdicts of `gemmlab check` on CUDA kernels, and the launches that it reads or finds."""

import re

from check_support import CASES, INDICES, ON_GPU, SQUARE, THREE, CudaTest, kernel, main_with_nvcc, program

TILED = (CASES / "two_barriers.cu").read_text(encoding="utf-8")


class Verdicts(CudaTest):
    def test_timeout(self):
        if not ON_GPU:
            self.skipTest("the simulator has no clock to wait for")
        wait = "for (long long start = clock64(); n > 100 && row + col == 0 && clock64() - start < 4000000000;) {}"
        self.verdict(kernel(indices=INDICES + wait), "wrong (timeout)", options="--size 128 --timeout 0.5")

    def test_an_endless_loop_has_its_line(self):
        self.verdict(kernel(store="for (volatile int left = 3; left != 0; left -= 2) {}"), "wrong (timeout)",
                     r"never leaves this loop \(mine\.cu:6\)", options="--size 8 --device sim")

    def test_illegal_address_names_its_line(self):
        self.verdict(
            kernel(store="c[row * n + col + (n == 7 ? 1L << 36 : 0)] = sum;"),
            "wrong (out-of-bounds)",
            "outside any buffer",
            r"mine\.cu:6\b",
            options="--size 7",
        )

    def test_illegal_address_in_a_program_that_exits_on_errors(self):
        host = (f"void solve({SQUARE}) {{ multiply<<<1, dim3(8, 8)>>>(a, b, c, n);"
                "if (cudaDeviceSynchronize() != cudaSuccess) exit(1); }")
        self.verdict(kernel(store="c[row * n + col + (1L << 36)] = sum;") + host, "wrong (out-of-bounds)",
                     options="--size 7")

    def test_crash(self):
        self.verdict(kernel(store="if (n == 9) __trap(); c[row * n + col] = sum;"), "wrong (crash)", options="--size 9")

    def test_a_tile_that_is_filled_wrongly_is_blamed_on_its_load(self):
        text = TILED.replace("#define TILE 32", "#define TILE 8")
        load = next(line for line in text.splitlines() if "tb[y][x] =" in line)
        self.verdict(text.replace(load, "tb[y][x] = b[y * n + col];"), "wrong (mismatch)", "the tile is filled wrongly",
                     rf"Cause.*\(mine\.cu:{text.splitlines().index(load) + 1}\)", options="--size 16")

    def test_modified_input(self):
        self.verdict(
            kernel(
                "float *a, float *b, float *c, int n",
                store="c[row * n + col] = sum; if (row + col == 0) a[n * n - 1] += 1;",
            ),
            "wrong (modified-input)",
            "its input A",
        )

    def test_transposed(self):
        self.verdict(kernel(store="c[col * n + row] = sum;"), "wrong (transposed)")

    def test_low_precision(self):
        self.verdict(kernel(SQUARE.replace("float", "double")), "wrong (low-precision)")

    def test_mismatch(self):
        self.verdict(kernel(store="c[row * n + col] = sum + 1;"), "wrong (mismatch)")

    def test_a_race_that_leaves_the_output_right(self):
        harmless = "__shared__ volatile float last; last = row; if (last < 0) __trap();"
        self.verdict(kernel(indices=INDICES + harmless), "wrong (race)", r"nothing orders the two \(mine\.cu:2\)")

    def test_atomic_add_is_no_race(self):
        self.verdict(
            """__global__ void add(const float *a, const float *x, float *y, int m, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m && col < n) atomicAdd(&y[col], a[row * n + col] * x[row]);
}
void sums(const float *a, const float *x, float *y, int m, int n) {
    cudaMemset(y, 0, n * sizeof(float));
    add<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, x, y, m, n);
}""",
            "correct",
            "host function `sums`",
            options="--op gemv-t",
        )

    def test_needing_one_shape_of_block_without_a_constant(self):
        self.verdict(kernel(indices=INDICES.replace("blockDim.y", "blockDim.x")), "wrong (unwritten)", "mixed up")
        self.check(CASES / "points.cu", "--op transform", "wrong (out-of-bounds)", "mixed up")


class OwnLaunches(CudaTest):
    def test_a_grid_that_rounds_down(self):
        self.verdict(
            program(
                "int size = 1024;\ndim3 block(16, 16), grid;\ngrid.x = size / block.x;\ngrid.y = size / block.y;\n"
                "multiply<<<grid, block>>>(a, b, c, size);"
            ),
            "limited (multiples-only)",
            "own, on line 14",
            "round the grid up",
            "multiples of 16",
        )

    def test_a_grid_the_wrong_way_round(self):
        self.verdict(
            "#define UP(x, y) (((x) + (y) - 1) / (y))\n"
            + program(
                "int M = 64, N = 64, K = 64;\nmultiply<<<dim3(UP(M, 8), UP(N, 8)), dim3(8, 8)>>>(a, b, c, M, N, K);",
                parameters=THREE,
                rows="m",
                depth="k",
            ),
            "limited (square-only)",
            "wrong way round",
        )

    def test_a_grid_for_one_size_is_not_held_against_others(self):
        self.verdict(program("multiply<<<dim3(4, 4), dim3(8, 8)>>>(a, b, c, 32);"), "correct", "the file's own")

    def test_one_that_cannot_be_worked_out(self):
        self.verdict(
            program("int side = atoi(argv[1]);\nmultiply<<<1, dim3(side, side)>>>(a, b, c, 64);"),
            "correct (launch-not-tested)",
            "line 11",
        )

    def test_a_side_from_a_size_that_is_not_passed(self):
        launch = "int rows = 64, cols = 64;\nmultiply<<<dim3((cols + 7) / 8, rows / 8), dim3(8, 8)>>>(a, b, c, cols);"
        self.verdict(program(launch), "correct", "the file's own")

    def test_options_override_it(self):
        self.check(CASES / "own_launch.cu", "--block 2x2", "correct")


class Forms(CudaTest):
    def test_flat(self):
        flat = "int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / n, col = i % n;"
        self.check_pasted(
            self.write(
                "mine.cu",
                kernel(THREE + ", float alpha, float beta", "m", "k", flat, "c[i] = alpha * sum + beta * c[i];"),
            ),
            "",
            "correct",
            "--args a,b,c,m,n,k,alpha,beta",
        )

    def test_dynamic_shared_memory(self):
        text = TILED.replace("#define TILE 32", "#define TILE blockDim.x").replace(
            "__shared__ float ta[TILE][TILE], tb[TILE][TILE];",
            "extern __shared__ float ta[];\n    float *tb = ta + TILE * TILE;",
        )
        self.verdict(
            text.replace("[y][x]", "[y * TILE + x]")
            .replace("[y][p]", "[y * TILE + p]")
            .replace("[p][x]", "[p * TILE + x]"),
            "correct",
            r"--shared '2\*",
        )

    def test_a_tile_in_a_template_in_a_namespace(self):
        self.verdict(
            "namespace lab {\n" + TILED.replace("#define TILE 32", "template <int TILE>") + "}",
            "correct",
            "blocks of 8x8",
            options="--define TILE=8",
        )

    def test_a_flat_block_on_a_tile(self):
        self.verdict(
            "const int SIDE = 16;\n"
            + kernel(
                THREE,
                "m",
                "k",
                "int row = blockIdx.x * SIDE + threadIdx.x / SIDE, col = blockIdx.y * SIDE + threadIdx.x % SIDE;",
            ),
            "correct",
            "blocks of 256x1",
            "x runs over rows",
        )

    def test_blocks_with_different_multiples(self):
        self.check(CASES / "no_guard.cu", "--block 16x16,12x12", "limited (multiples-only)")

    def test_several_outputs_for_each_thread(self):
        self.verdict(
            f"""__global__ void pairs({SQUARE}) {{
    {INDICES}
    for (int j = 2 * col; j < 2 * col + 2; j++) {{
        float sum = 0;
        for (int p = 0; p < n; p++) sum += a[row * n + p] * b[p * n + j];
        c[row * n + j] = sum;
    }}
}}""",
            "limited (multiples-only)",
        )

    def test_a_launch_that_we_cannot_guess_is_asked_for(self):
        text = kernel(indices=INDICES, store="if (blockIdx.z == 1) c[row * n + col] = sum;")
        self.verdict(text, "undetermined", "give its --block and --grid")

    def test_a_second_constant_does_not_excuse_a_wrong_sum(self):
        text = "#define N 64\n" + TILED.replace(", int n) {", ") {\n    const int n = N;").replace(
            "tb[p][x]", "tb[x][p]"
        )
        self.verdict(text, "wrong (mismatch)", "compiled for 64,")

    def test_a_tile_is_not_taken_for_a_size(self):
        text = TILED.replace(", int n) {", ") {\n    const int n = N;").replace("TILE 32", "TILE 16")
        self.verdict("#define N 32\n" + text, "correct", "compiled for 32,")
        sizes = "enum { m = 48, n = 32, k = 24, SIDE = 8 };\n"
        text = kernel("float *a, float *b, float *c", "m", "k", re.sub(r"blockDim..", "SIDE", INDICES))
        launch = "int main() { multiply<<<dim3(n / SIDE, m / SIDE), dim3(SIDE, SIDE)>>>(0, 0, 0); }"
        self.verdict(sizes + text + launch, "correct", "compiled for 48x32x24")

    def test_the_right_kernel_among_several(self):
        add = "__global__ void add(float *a, float *b, float *c, int n) { c[threadIdx.x % n] = *a + *b; }\n"
        self.verdict(
            add + kernel() + "void reference(float *a, float *b, float *c, int n) { syntax error }",
            "correct",
            "`multiply`",
            "also has `add`",
        )

    def test_a_kernel_that_adds_for_multiplying_is_an_attempt_too(self):
        self.verdict(kernel() + kernel(name="second").replace("] * b[", "] + b["), "wrong (mismatch)",
                     "=> second: wrong", options="--size 32")

    def test_another_operation_is_named(self):
        self.verdict("""__global__ void by_warps(float *y, const float *a, const float *x, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    float sum = 0;
    for (int j = threadIdx.x % 32; row < rows && j < cols; j += 32) sum += a[row * cols + j] * x[j];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (row < rows && threadIdx.x % 32 == 0) y[row] = sum;
}""", "correct", "recognised as `gemv`")

    def test_a_constant_is_found_without_args(self):
        self.check(CASES / "constant_weights.cu", "--op gemv-t", "correct", "--args a,y,m,n,x=@weights")

    def test_host_pointers(self):
        self.verdict(
            '#include "helper_cuda.h"\n'
            + kernel()
            + """void whole(const float *a, const float *b, float *c, int n) {
    float *on_gpu;
    const size_t count = size_t(n) * n, bytes = count * sizeof(float);
    checkCudaErrors(cudaMalloc(&on_gpu, 3 * bytes));
    cudaMemcpy(on_gpu, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(on_gpu + count, b, bytes, cudaMemcpyHostToDevice);
    multiply<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(on_gpu, on_gpu + count, on_gpu + 2 * count, n);
    cudaMemcpy(c, on_gpu + 2 * count, bytes, cudaMemcpyDeviceToHost);
    cudaFree(on_gpu);
}""",
            "correct",
            "with host pointers, the function `whole`",
            options="--host-pointers --size 3,100",
        )

    def test_a_host_function_with_an_empty_grid(self):
        self.verdict(
            kernel() + f"void solve({SQUARE}) {{ multiply<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b, c, n); }}",
            "wrong (unwritten)",
            "the grid has no blocks",
            options="--size 8",
        )


if __name__ == "__main__":
    main_with_nvcc()
