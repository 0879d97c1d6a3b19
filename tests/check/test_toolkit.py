"""What `gemmlab check` does with a CUDA file on a machine that has a toolkit and no GPU."""

import shutil

from check_support import CASES, CheckTest, gemm, main_with_nvcc


class Toolkit(CheckTest):
    def test_an_error_in_the_kernel_has_its_own_line(self):
        text = (CASES / "whole_program.cu").read_bytes().replace(b"total +=", b"totl +=")
        self.check(
            self.write("mine.cu", text), "", "no-compile", r'mine\.cu\(16\): error: identifier "totl"'
        )

    def test_a_cpu_function_needs_no_gpu(self):
        shutil.copy(CASES / "openmp_rows.c", self.folder / "mine.cu")
        self.check("mine.cu", "--size 7x8x9", "correct", "the CPU function")

    def test_a_template_takes_f16_and_bf16(self):
        text = gemm("const T *a, const T *b, T *c, int n", term="float(a[i * n + p]) * float(b[p * n + j])")
        self.write("mine.cu", "template <typename T>\n" + text)
        self.check("mine.cu", "--type f16 --size 3,100", "correct", "in f16")
        self.check("mine.cu", "--type bf16 --size 3,300", "correct", "in bf16")
        self.assertRegex(self.gemmlab("check", "--help").stdout, "--type .*f16, bf16")

    def test_bf16_is_told_from_the_parameters_and_must_be_summed_in_f32(self):
        for sum_type, verdict, cause in (("float", "correct", "in bf16"),
                                         ("nv_bfloat16", "wrong (low-precision)", "Keep it in a float")):
            self.write("mine.cu", f"""#include <cuda_bf16.h>
                void product(const nv_bfloat16 *a, const nv_bfloat16 *b, nv_bfloat16 *c, int n) {{
                    for (int at = 0; at < n * n; at++) {{
                        {sum_type} sum = 0.0f;
                        for (int p = 0; p < n; p++)
                            sum = float(sum) + float(a[at / n * n + p]) * float(b[p * n + at % n]);
                        c[at] = sum;
                    }}
                }}""")
            self.check("mine.cu", "--size 3,200", verdict, cause)

    def test_racing_it_needs_a_gpu(self):
        operations = CASES.parent / "operations"
        for path in (CASES / "plain.cu", operations / "sum_atomic.cu", operations / "transpose_stride.cu"):
            result = self.gemmlab("run", "--kernel", path, "--out", "out.csv", status=3)
            self.assertIn("cannot be run", result.stderr)


if __name__ == "__main__":
    main_with_nvcc()
