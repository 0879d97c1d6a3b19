"""Which nvcc `gemmlab check` runs, and that it copes with the C library's newer declarations."""

from check_support import CASES, CudaTest, main_with_nvcc

# As in glibc 2.41, where the macro is set for every C++ file. Here the clash is one that no CUDA release has mended.
NEW_MATHCALLS = """#include_next <bits/mathcalls.h>
#if {} && defined __cplusplus
extern int cospi(double);
#endif
"""
C23_FUNCTIONS = "__GLIBC_USE_IEC_60559_FUNCS_EXT_C23"


class Nvcc(CudaTest):
    def test_cudacxx_names_it(self):
        self.write("nvcc", "#!/bin/sh\necho 'the named one'; exit 1\n")
        (self.folder / "nvcc").chmod(0o755)
        for name, message in (("./nvcc", r"does not work here \(the named one\)"), ("./none", "CUDACXX names ./none")):
            result = self.gemmlab("check", CASES / "plain.cu", env={"CUDACXX": name}, status=3)
            self.assertRegex(result.stdout + result.stderr, message)

    def test_glibcs_c23_functions_are_hidden_from_it(self):
        (self.folder / "bits").mkdir()
        env = {"NVCC_APPEND_FLAGS": f"-isystem {self.folder} -D{C23_FUNCTIONS}=1"}
        for condition, verdict in (("1", "no-compile"), (C23_FUNCTIONS, "correct")):
            self.write("bits/mathcalls.h", NEW_MATHCALLS.format(condition))
            self.check(CASES / "plain.cu", "--size 5", verdict, env=env)


if __name__ == "__main__":
    main_with_nvcc()
