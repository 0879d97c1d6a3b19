"""The forms that a user's function may take, and the values that `gemmlab check` has to invent for it."""

import resource
import shutil
import subprocess
import unittest

from check_support import FAULTS, HAS_NVCC, INDICES, SQUARE, THREE, CheckTest, CudaTest, gemm, kernel

LOOPS = "for (int i = 0; i < {m}; i++) for (int j = 0; j < {n}; j++) for (int p = 0; p < {k}; p++)"
LAUNCH = "multiply<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>"
NEEDS_CPP = unittest.skipUnless(shutil.which("c++"), "it needs a C++ compiler")


def loops(m="n", n="n", k="n"):
    return LOOPS.format(m=m, n=n, k=k)


class Operands(CheckTest):
    def test_a_returned_struct_with_pointers_to_rows(self):
        text = f"""#include <stdlib.h>
typedef struct {{ int height, width; double **at; }} Matrix;
Matrix *product(Matrix *a, Matrix *b) {{
    Matrix *c = malloc(sizeof *c);
    c->at = malloc(a->height * sizeof *c->at);
    for (int i = 0; i < a->height; i++) c->at[i] = calloc(b->width, sizeof(double));
    {loops("a->height", "b->width", "a->width")} c->at[i][j] += a->at[i][p] * b->at[p][j];
    return c;
}}"""
        self.check_pasted(self.write("mine.c", text), "", "correct", r"a\.height = m, a\.width = k", "return = C")
        self.verdict(text.replace("p < a->width", "p < a->height"), "limited (square-only)", "right when m = k")

    def test_a_struct_that_holds_its_array(self):
        self.verdict(f"""struct grid {{ int r, c, v[20][20]; }};
void product(struct grid *a, struct grid *b, struct grid *out) {{
    {loops("a->r", "b->c", "a->c")} out->v[i][j] = (p ? out->v[i][j] : 0) + a->v[i][p] * b->v[p][j];
}}""", "correct", "sizes up to 20")

    def test_a_size_past_a_fixed_width_is_refused(self):
        self.check(FAULTS / "fixed_width.c", "--size 11", "undetermined", "rows of 10 elements.*change --size")

    def test_names_decide_the_sizes_of_a_wrong_function(self):
        self.check(FAULTS / "fixed_width.c", "", "limited (square-only)", "r1 = m, c1 = k, c2 = n", "right when m = k")

    def test_global_arrays(self):
        arrays = "#define N 12\nint A[N][N], B[N][N], C[N][N];\n"
        product = f"void product(void) {{ {loops('N', 'N', 'N')} C[i][j] = (p ? C[i][j] : 0) + A[i][p] * B[p][j]; }}\n"
        reads = f"int total(void) {{ int t = 0; {loops('N', 'N', 'N')} t += A[i][p] * B[p][j] - C[i][j]; return t; }}"
        self.verdict(arrays + product + reads, "correct", "compiled for 12")
        self.verdict(arrays + product.replace("B[p][j]", "B[j][p]"), "wrong (transposed)")
        one_row = product.replace("(void)", "(int part)").replace("i = 0; i < N", "i = part; i == part")
        self.verdict(arrays + one_row, "undetermined", "what `part` of `product` means")

    def test_a_separate_output_must_read_its_starting_value(self):
        saxpy = "void saxpy(int n, float a, float *x, float *y, float *z) { while (n--) z[n] = a * x[n] + %s[n]; }"
        self.check_pasted(self.write("mine.c", saxpy % "y"), "--op axpy", "correct", "y = y0, z = y")
        output = self.gemmlab("check", self.write("mine.c", saxpy % "z"), "--op", "axpy", status=1).stdout
        self.assertIn("verdict: wrong", output)

    def test_a_function_named_as_a_test_counts_if_it_writes(self):
        looks = gemm(name="check_result", store="if (c[i * n + j] != sum) __builtin_abort();")
        self.verdict(gemm(name="test_product") + looks, "correct", "`test_product`")
        self.verdict(gemm() + gemm(name="test_product", term="a[i * n + p] * b[j * n + p]"), "wrong (transposed)")
        self.verdict(looks, "undetermined", "give --entry check_result")

    def test_the_wrapper_that_is_printed_works(self):
        text = (FAULTS / "extra_pointer.c").read_text(encoding="utf-8")
        said = self.gemmlab("check", self.write("mine.c", text), status=2).stderr
        self.verdict(text + said.partition("\n\n")[2], "correct", options="--entry call_matmul")


@NEEDS_CPP
class Cpp(CheckTest):
    source_name = "mine.cpp"

    def test_a_class_with_private_sizes(self):
        self.verdict(f"""#include <vector>
class Matrix {{
    int rows_, cols_;
    std::vector<double> data_;
public:
    Matrix(int r, int c) : rows_(r), cols_(c), data_(r * c) {{}}
    double &operator()(int i, int j) {{ return data_[i * cols_ + j]; }}
    int rows() const {{ return rows_; }}
    int cols() const {{ return cols_; }}
}};
Matrix product(Matrix &a, Matrix &b) {{
    Matrix c(a.rows(), b.cols());
    {loops("a.rows()", "b.cols()", "a.cols()")} c(i, j) += a(i, p) * b(p, j);
    return c;
}}""", "correct", options="--size 5x6x7")

    def test_an_index_past_a_vector(self):
        text = "#include <vector>\nusing V = std::vector<float>;\n" + gemm("const V &a, const V &b, V &c, int n")
        self.check(self.write("mine.cc", text.replace("p < n", "p <= n")), "", "wrong (out-of-bounds)",
                   "past the end of a std::vector")

    def test_std_array(self):
        self.verdict("#include <array>\nconstexpr int n = 9;\nusing M = std::array<std::array<float, n>, n>;\n"
                     + gemm("const M &a, const M &b, M &c", term="a[i][p] * b[p][j]", store="c[i][j] = sum;"),
                     "correct", "compiled for 9")

    def test_a_parameter_with_a_comma_in_its_type_is_named(self):
        self.verdict("#include <utility>\n" + gemm(SQUARE + ", std::pair<int, double> &log"), "undetermined",
                     "as `log`", r"std::pair<int, double> log = \{\};")

    def test_a_c_source_stays_c(self):
        self.write("dot.c", "float scaled(float new, float old) { return new * old; }")
        self.verdict('extern "C" float scaled(float, float);\n' + gemm(term="scaled(a[i * n + p], b[p * n + j])"),
                     "correct", options="--with dot.c --size 5")


class Options(CheckTest):
    def test_layout(self):
        turned = self.write("mine.c", gemm(THREE, "m", "k", term="a[i * k + p] * b[j * k + p]"))
        self.check_pasted(turned, "--layout row,col,row --size 3x4x5", "correct")
        self.check(turned, "--layout row,row,col --size 8", "wrong (transposed)", "right with --layout row,col,row")
        self.verdict(gemm(), "wrong (swapped)", r"right with --layout row\.", options="--layout col --size 8")
        self.assertIn("row,col,row", self.gemmlab("check", turned, "--layout", "col,row", status=2).stderr)

    def test_a_changed_further_source_is_compiled_again(self):
        self.write("mine.c", "float scaled(float, float);\n" + gemm(term="scaled(a[i * n + p], b[p * n + j])"))
        self.check("mine.c", "", "undetermined", "`scaled` is not defined.*--with")
        self.write("scaled.c", "float scaled(float x, float y) { return x * y; }")
        self.check_pasted("mine.c", "--with scaled.c --size 6", "correct")
        self.write("scaled.c", "float scaled(float x, float y) { return x + y; }")
        self.check("mine.c", "--with scaled.c --size 6", "wrong (mismatch)")

    def test_a_library_and_a_folder_of_headers(self):
        (self.folder / "lib").mkdir()
        self.write("lib/scaled.h", "float scaled(float x, float y);")
        self.write("scaled.c", "float scaled(float x, float y) { return x * y; }")
        subprocess.run(["cc", "-shared", "-fPIC", "scaled.c", "-o", "lib/libscaled.so"], cwd=self.folder, check=True)
        self.verdict("#include <scaled.h>\n" + gemm(term="scaled(a[i * n + p], b[p * n + j])"), "correct",
                     options="--with -Ilib --with -Llib --with -lscaled --size 6")

    def test_bad_further_arguments(self):
        self.write("kernel.cu", "")
        for argument, pattern in [("-lnowhere", "check each --with"), ("-l", "as one word"), ("absent.c", "absent.c"),
                                  ("notes.h", "-IFOLDER"), ("kernel.cu", "check the first")]:
            self.verdict(gemm(), "undetermined", pattern, options=f"--with {argument}")

    def test_a_function_that_nothing_declares_does_not_compile(self):
        self.verdict(gemm(before="clear(c);"), "no-compile", "`clear`")

    def test_no_room_to_compile_is_not_the_files_fault(self):
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        self.write("mine.c", "#include <stdlib.h>\n#include <math.h>\n" + gemm())
        resource.setrlimit(resource.RLIMIT_FSIZE, (16384, usual[1]))
        try:
            result = self.gemmlab("check", "mine.c", status=None)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        self.assertEqual(result.stdout.splitlines()[-1], "verdict: undetermined")
        self.assertIn("no room to compile", result.stderr)


class Invented(CheckTest):
    def test_an_unnamed_number_may_be_a_tile(self):
        text = gemm(SQUARE + ", int s", start="float sum = 0; for (int q = 0; q < n; q += s)")
        self.verdict(text.replace("p = 0; p < n", "p = q; p < q + s && p < n"), "correct", "s = 32",
                     options="--size 7,100")

    def test_a_number_of_unknown_meaning_is_asked_for(self):
        self.write("mine.c", gemm(SQUARE + ", int mode", before="if (mode != 77) return;"))
        self.check("mine.c", "", "undetermined", "what `mode` of `multiply` means.*--args")
        self.check("mine.c", "--args a,b,c,n,77 --size 9", "correct")
        self.check("mine.c", "--args a,b,c,n,78 --size 9", "wrong (unwritten)")

    def test_a_global_of_unknown_value_is_asked_for(self):
        self.write("mine.c", "int mode;\n" + gemm(before="if (mode != 77) return;"))
        self.check("mine.c", "", "undetermined", "--define mode=")
        self.check_pasted("mine.c", "--define mode=77 --size 9", "correct")

    def test_a_value_that_serves_at_small_sizes_earns_no_verdict(self):
        text = gemm(SQUARE + ", int most").replace("p < n", "p < n && p < 4 * most")
        self.verdict(text, "undetermined", "what `most` of `multiply` means")

    def test_a_count_of_tiles(self):
        text = "#define TILE 8\n" + gemm(SQUARE + ", int tiles").replace("p < n", "p < n && p < TILE * tiles")
        self.verdict(text, "correct", r"tiles = \(n\+8-1\)/8", options="--size 9,100")

    def test_a_plainly_named_tile_excuses_no_fault(self):
        self.verdict(gemm(SQUARE + ", int block_size", term="a[i * n + p] * b[j * n + p]"), "wrong (transposed)")


@unittest.skipUnless(HAS_NVCC, "it needs nvcc")
class Cuda(CudaTest):
    def test_a_column_major_fault_is_told_by_row_and_column(self):
        self.verdict(f"""__global__ void multiply({THREE}) {{
    {INDICES}
    if (row >= m || col >= n) return;
    float sum = 0;
    for (int p = 1; p < k; p++) sum += a[p * m + row] * b[col * k + p];
    c[col * m + row] = sum;
}}""", "wrong (mismatch)", r"and is the sum of A\[2\]\[p\]·B\[p\]\[1\] for p = 1\.\.63",
                     options="--layout col --size 32x96x64")

    def test_a_float_output_is_counted_in_floats(self):
        text = (FAULTS / "half_in_float_out.cu").read_text(encoding="utf-8") + """
__half a[32 * 32], *da, *db;
float c[32 * 32], *dc;
int main() {
    cudaMalloc(&da, sizeof a), cudaMalloc(&db, sizeof a), cudaMalloc(&dc, sizeof c);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice), cudaMemcpy(db, a, sizeof a, cudaMemcpyHostToDevice);
    product<<<dim3(2, 2), dim3(16, 16)>>>(da, db, dc, 32, 32, 32);
    cudaMemcpy(c, dc, sizeof a, cudaMemcpyDeviceToHost);
}"""
        self.verdict(text, "wrong (host-code)", "only 2048 of the 4096 bytes of C", options="--size 32")

    def test_main_is_seen_through_its_structs(self):
        text = (FAULTS / "struct_operands.cu").read_text(encoding="utf-8").partition("void multiply")[0] + """
float host[48 * 48];
int main() {
    Grid a = {48, 48}, b = a, c = a;
    cudaMalloc(&a.cell, sizeof host), cudaMalloc(&b.cell, sizeof host), cudaMalloc(&c.cell, sizeof host);
    cudaMemcpy(a.cell, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(b.cell, host, sizeof host, cudaMemcpyHostToDevice);
    product<<<dim3(3, 3), dim3(16, 16)>>>(a, b, c);
    cudaMemcpy(host, c.cell, sizeof host, cudaMemcpyDeviceToHost);
}"""
        self.verdict(text, "correct", "the file's own.*in a grid of 3, 3")
        self.verdict(text.replace("dim3(3, 3)", "dim3(3, 2)"), "wrong (unwritten)", "the output needs 3x3")

    def test_a_short_grid_does_not_pass_for_a_smaller_fixed_size(self):
        text = (FAULTS / "fixed_oblong.cu").read_text(encoding="utf-8").replace("dim3(5, 3)", "dim3(5, 1)")
        self.verdict(text, "wrong (unwritten)", "compiled for 43x73x93")

    def test_a_flat_block_that_is_too_small_for_its_tile_is_not_chosen(self):
        indices = "int row = blockIdx.y * 24 + threadIdx.x / 12, col = blockIdx.x * 12 + threadIdx.x % 12;"
        self.verdict(kernel(indices=indices), "correct")

    def test_a_count_that_main_passes_follows_the_size(self):
        indices = "int i = blockIdx.x * blockDim.x + threadIdx.x, row = i < z ? i / n : n, col = i % n;"
        self.verdict(kernel(SQUARE + ", int z", indices=indices) + """int main() {
    int n = 64;
    float *a, *b, *c;
    cudaMallocManaged(&a, n * n * 4), cudaMallocManaged(&b, n * n * 4), cudaMallocManaged(&c, n * n * 4);
    multiply<<<(n * n + 255) / 256, 256>>>(a, b, c, n, n * n);
}""", "correct", r"z = n\*n")

    def test_a_host_function_named_as_a_test(self):
        self.verdict(kernel() + f"void test_gpu({SQUARE}) {{ {LAUNCH}(b, a, c, n); }}", "wrong (swapped)", "`test_gpu`",
                     options="--size 20")

    def test_a_device_function_in_a_further_source(self):
        self.write("same.cu", "__device__ float same(float x) { return x; }")
        text = "__device__ float same(float);\n" + kernel(store="c[row * n + col] = same(sum);")
        self.verdict(text, "undetermined", "__device__ function of another file")
        self.verdict(text, "correct", options="--with same.cu --size 20")

    def test_a_host_function_follows_the_block(self):
        self.check(FAULTS / "block_argument.cu", "--block 8x8,64x64 --size 70", "wrong (launch-refused)",
                   "4096 threads in a block")


if __name__ == "__main__":
    unittest.main()
