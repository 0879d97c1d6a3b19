"""Which toolkit, host compiler and architectures a machine gets, and what it is told where none will do."""

import unittest

from tools_support import MachineTest

GTX_960, GTX_1080, V100, GTX_1650, RTX_3060, RTX_4090, H100, RTX_5070 = 52, 61, 70, 75, 86, 89, 90, 120

# The newest CUDA that each series of drivers runs.
R440, R470, R535, R550, R570, R580, R590 = "10.2", "11.4", "12.2", "12.4", "12.8", "13.0", "13.1"


class Toolkits(MachineTest):
    def test_each_card_gets_machine_code_or_else_the_newest_ptx(self):
        for version, driver, cards, archs in (
            ("11.5", R470, [RTX_3060], "sm_86 compute_60 compute_80 compute_86"),
            ("11.5", R535, [RTX_4090], "compute_60 compute_80 compute_87"),
            ("11.8", R535, [GTX_1080, H100], "sm_61 sm_90 compute_60 compute_80 compute_90"),
            ("12.4", R535, [GTX_1650], "sm_75 compute_60 compute_75 compute_80"),
            ("12.4", R570, [RTX_5070], "compute_60 compute_80 compute_90"),
            ("13.0", R590, [RTX_5070], "sm_120 compute_75 compute_80 compute_120"),
            ("13.0", R580, [], "sm_80 sm_90 compute_75 compute_80 compute_90"),
        ):
            with self.subTest(version=version, cards=cards):
                self.start_afresh()
                top = self.toolkit(version)
                self.driver(driver, *cards)
                facts = self.survey()
                self.assertEqual((facts["version"], facts["archs"], facts["libraries"]), (version, archs, f"{top}/lib"))
                self.assertEqual("sm_90a" in facts["wgmma_flags"], "sm_90" in archs and version >= "12")
                self.assertFalse({"cause", "warning", "wheels", "advice"} & set(facts))

    def test_a_toolkit_that_cannot_be_used_has_its_cause_and_a_remedy(self):
        for version, driver, card, cause, remedy in (
            (None, R580, GTX_1650, "^$", r"cublas.*==13\.0"),
            (None, R590, RTX_5070, "^$", r"cublas.*==13\.0"),
            (None, R580, V100, "^$", "install CUDA 12.9 or older.*apt-get install nvidia-cuda-toolkit.*<=12.9"),
            (None, R550, RTX_3060, "^$", "install CUDA 12.4 or older.*conda.*<=12.4"),
            (None, R470, GTX_1080, "^$", r"install CUDA 11.5 to 11.8: `apt-get[^`]*` \(.*\)$"),
            (None, R440, GTX_1080, "^$", "update the driver"),
            ("10.1", R580, RTX_3060, "is CUDA 10.1: install 11.5 or later", r"==13\.0"),
            ("13.0", R580, GTX_1080, "no code for compute capability 6.1", "install CUDA 12.9 or older"),
            ("13.0", R535, RTX_3060, "is CUDA 13.0, and the driver runs only up to 12.2", "install CUDA 12.2 or older"),
            ("12.4", R550, GTX_960, "the GPU has compute capability 5.2", "needs a GPU of compute capability 6.0"),
        ):
            with self.subTest(version=version, driver=driver, card=card):
                self.start_afresh()
                self.tool("apt-get", "")
                if version:
                    self.toolkit(version)
                self.driver(driver, card)
                facts = self.survey()
                self.assertNotIn("version", facts)
                self.assertRegex(facts.get("cause", ""), cause)
                self.assertRegex(facts.get("wheels", "") + facts.get("advice", ""), remedy)
                self.assertNotEqual("wheels" in facts, "advice" in facts)

    def test_a_dropped_card_beside_a_newer_one_is_named(self):
        self.toolkit("13.0")
        self.driver(R580, GTX_1080, RTX_3060)
        facts = self.survey()
        self.assertEqual(facts["archs"], "sm_86 compute_75 compute_80 compute_86")
        self.assertRegex(facts["warning"], "capability 6.1.*install CUDA 12.9")

    def test_the_first_toolkit_that_suits_is_taken(self):
        self.toolkit("13.0")
        self.variables["CUDA_HOME"] = str(self.toolkit("12.4", self.folder / "home"))
        self.driver(R580, GTX_1080)
        self.assertEqual(self.survey()["version"], "12.4")
        self.driver(R580, H100)
        self.assertEqual(self.survey()["version"], "13.0")
        self.variables["CUDACXX"] = f"{self.folder}/home/bin/nvcc"
        self.assertEqual(self.survey()["version"], "12.4")

    def test_named_architectures_are_for_another_machine(self):
        self.toolkit("13.0")
        self.driver(R470, GTX_1080)
        self.assertEqual(self.survey("8.6", "90-ptx")["archs"], "sm_86 compute_75 compute_80 compute_86 compute_90")
        self.assertRegex(self.survey("61")["cause"], "has no '61'.*choose from 75, 80")

    def test_a_host_compiler_that_nvcc_accepts_is_found(self):
        self.toolkit("11.8")
        self.tool("g++", "echo 14")
        self.assertRegex(self.survey()["cause"], r"needs g\+\+ 11 or older.*NVCC_PREPEND_FLAGS")
        self.tool("g++", "echo 12")
        self.assertRegex(self.survey()["flags"], "-allow-unsupported-compiler")
        for version in (10, 11, 13):
            self.tool(f"g++-{version}", f"echo {version}")
        self.assertEqual(self.survey()["flags"], f"-ccbin={self.bin}/g++-11")
        self.tool(self.folder / "cuda-11.8" / "bin" / "x86_64-conda-linux-gnu-g++", "echo 11")
        self.assertRegex(self.survey()["flags"], "conda-linux-gnu")
        self.variables["NVCC_PREPEND_FLAGS"] = "-ccbin=g++-10"
        self.assertEqual(self.survey()["flags"], "-ccbin=g++-10")

    def test_cub_is_left_out_if_no_host_compiler_can_read_it(self):
        self.toolkit("11.5")
        self.variables["UNREADABLE"] = "#include <functional> 11"
        self.assertEqual([self.survey().get(name) for name in ("version", "cub", "flags")], ["11.5", None, None])
        self.tool("g++-10", "echo 10")
        self.assertEqual([self.survey().get(name) for name in ("cub", "flags")], ["yes", f"-ccbin={self.bin}/g++-10"])

    def test_without_gxx_that_is_the_cause(self):
        self.toolkit("12.4")
        (self.bin / "g++").unlink()
        self.assertRegex(self.survey()["cause"], r"cannot compile .*: install g\+\+$")

    def test_nvtx_is_optional_and_without_cublas_the_compiler_still_serves_check(self):
        top = self.toolkit("12.4", without=["nvToolsExt.h"])
        self.assertEqual([self.survey().get(name) for name in ("version", "nvtx")], ["12.4", None])
        (top / "include" / "cublas_v2.h").unlink()
        facts = self.survey("--for-check", "auto")
        self.assertEqual(set(facts), {"wanted", "nvcc", "cause"})
        self.assertIn("has no cublas_v2.h", facts["cause"])

    def test_without_a_driver_only_check_is_worth_a_download(self):
        self.assertEqual(self.survey(), {})
        self.assertNotIn("cublas", self.survey("--for-check", "auto")["wheels"])

    def test_a_driver_that_does_not_start_is_told_from_one_without_cards(self):
        self.driver(R580)
        self.assertEqual(set(self.survey()), {"wanted", "wheels", "size"})
        for error, cause in ((999, "unknown"), (803, "system has unsupported display driver")):
            self.variables["FAKE_DRIVER_ERROR"] = str(error)
            facts = self.survey()
            self.assertEqual(set(facts), {"wanted", "advice"})
            self.assertIn(f"driver does not start (error {error}: {cause}", facts["advice"])
        self.assertNotIn("cublas", self.survey("--for-check", "auto")["wheels"])

        self.toolkit("13.0")
        self.assertIn("error 803", self.survey()["warning"])
        self.assertNotIn("warning", self.survey("86"))

    def test_wheels_are_not_fetched_twice(self):
        self.toolkit("13.0", self.source / ".venv" / "cuda")
        self.driver(R580, H100)
        self.assertEqual(self.survey()["bundled"], f"{self.source}/.venv/cuda")
        self.tool("g++", "echo 20")
        self.assertEqual(set(self.survey()), {"wanted", "cause"})


if __name__ == "__main__":
    unittest.main()
