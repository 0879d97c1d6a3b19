"""A made-up machine: a copy of the build's scripts, and a PATH that holds only basic tools and stand-ins."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import ROOT

# What `nvcc --list-gpu-arch` gives, and the newest GCC that each release accepts.
RELEASES = {
    "10.1": ([], 8),
    "11.5": ([35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87], 11),
    "11.8": ([35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90], 11),
    "12.4": ([50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90], 13),
    "13.0": ([75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121], 15),
}

NVCC = """
case "$1" in
--version) echo 'Cuda compilation tools, release {version}, V{version}.1' && exit ;;
--list-gpu-arch) printf 'compute_%s\\n' {archs} && exit ;;
esac
host=g++ newest={newest}
for word; do
    case $word in -ccbin=*) host=${{word#*=}} ;; -allow-unsupported-compiler) newest=$((newest + 1)) ;; esac
done
version=$("$host") || exit 1
if [ "$version" -gt $newest ]; then
    echo "error: #error -- unsupported GNU version! gcc versions later than {newest} are not supported!" && exit 1
fi
for word; do
    case $word in *.cu) while read -r line; do [ "$line $version" != "$UNREADABLE" ] || exit 1; done <"$word" ;; esac
done
top=${{0%/bin/nvcc}}
printf '#$ %s\\n' "TOP=$top" "INCLUDES=\\"-I$top/include\\"" "LIBRARIES= \\"-L$top/lib64\\""
"""


class MachineTest(unittest.TestCase):
    def setUp(self):
        self.start_afresh()

    def start_afresh(self):
        folder = tempfile.TemporaryDirectory(prefix="a machine ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.bin, self.source = self.folder / "bin", self.folder / "source"
        self.bin.mkdir()
        (self.source / "tools").mkdir(parents=True)
        shutil.copy(ROOT / "bootstrap", self.source)
        script = (ROOT / "tools" / "cuda_toolkit.py").read_text()
        for place in ("/usr/local/cuda", "/opt/cuda", "/usr/bin/nvcc"):
            self.assertIn(f'"{place}"', script)
            script = script.replace(f'"{place}"', f'"{self.folder}{place}"')
        (self.source / "tools" / "cuda_toolkit.py").write_text(script)
        self.variables = {"PATH": str(self.bin), "FAKE_DRIVER": "0",
                          "LD_LIBRARY_PATH": os.environ["FAKE_DRIVER_FOLDER"]}
        self.tool("g++", "echo 11")

    def tool(self, name, script):
        path = self.bin / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def toolkit(self, version, folder=None, without=()):
        """Without a folder, it is put on PATH."""
        top = folder or self.folder / f"cuda-{version}"
        archs, newest = RELEASES[version]
        self.tool(top / "bin" / "nvcc", NVCC.format(version=version, archs=" ".join(map(str, archs)), newest=newest))
        for name in ("include/cuda_runtime_api.h", "include/cublas_v2.h", "include/nvtx3/nvToolsExt.h",
                     "lib/libcudart_static.a"):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            if Path(name).name not in without:
                (top / name).touch()
        if not folder:
            self.variables["PATH"] += f":{top}/bin"
        return top

    def driver(self, cuda, *cards):
        major, minor = map(int, cuda.split("."))
        self.variables["FAKE_DRIVER"] = " ".join(map(str, [1000 * major + 10 * minor, *cards]))

    def survey(self, *arguments):
        result = subprocess.run([sys.executable, self.source / "tools" / "cuda_toolkit.py", *(arguments or ["auto"])],
                                env=self.variables, stdout=subprocess.PIPE, encoding="utf-8", check=True)
        return dict(line.replace("\t", " ").split("=", 1) for line in result.stdout.splitlines())
