"""Includes point one way: down the layers, and never in a circle of folders or of files."""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import PurePosixPath

from support import ROOT

# From the top. A layer includes only those on later lines.
LAYERS = [
    ["bench/cli"],
    ["bench/lab"],
    ["bench/sweep"],
    ["bench/check"],
    ["bench/explain"],
    ["bench/user"],
    ["bench/worker"],
    ["bench/verify"],
    ["bench/host"],
    ["kernels", "cpu", "sim", "report"],
    ["core"],
]
DEPTHS = {layer: depth for depth, line in enumerate(LAYERS) for layer in line}


def layer_of(path):
    return next(str(folder) for folder in path.parents if str(folder) in DEPTHS)


def includes():
    for top in {layer.split("/")[0] for layer in DEPTHS}:
        for path in (ROOT / top).rglob("*"):
            if path.suffix in (".c", ".h", ".cu", ".cuh", ".inc"):
                for name in re.findall(r'^#include "(.+/.+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
                    yield PurePosixPath(path.relative_to(ROOT)), PurePosixPath(name)


class Layers(unittest.TestCase):
    def test_a_layer_includes_only_those_below(self):
        self.assertGreater(len(list(includes())), 500)
        self.assertEqual([(str(file), str(header)) for file, header in includes()
                          if layer_of(file) != layer_of(header) and DEPTHS[layer_of(header)] <= DEPTHS[layer_of(file)]],
                         [])

    def test_no_circles(self):
        for group in (lambda path: path.parent, lambda path: path.with_suffix("")):
            graph = defaultdict(set)
            for file, header in includes():
                if group(file) != group(header):
                    graph[str(group(file))].add(str(group(header)))
            try:
                graphlib.TopologicalSorter(graph).prepare()
            except graphlib.CycleError as error:
                self.fail(" <- ".join(error.args[1]))


if __name__ == "__main__":
    unittest.main()
