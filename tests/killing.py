"""Kills a sweep at random moments, and resumes it. The CPU's tests and the GPU's both use this."""

import random
import signal
import subprocess
import time

from support import PROGRAM, environment, read_rows

KEY = ("kind", "device", "op", "type", "variant", "m", "n", "k", "block", "threads", "cache", "memory", "status")


def keys(path):
    return [tuple(row[column] for column in KEY) for row in read_rows(path)]


def whole_lines(path):
    data = path.read_bytes() if path.exists() else b""
    return data[:data.rfind(b"\n") + 1]


def check_survives_20_kills(test, *sweep):
    """The sweep must be long enough to outlast them: a few rows are let through before most kills."""
    whole, killed = test.folder / "whole.csv", test.folder / "killed.csv"
    test.gemmlab("run", *sweep, "--out", whole)

    chance = random.Random(20)
    for attempt in range(20):
        before = whole_lines(killed)
        options = ["--resume", killed] if before else [*sweep, "--resume", killed]
        process = subprocess.Popen([PROGRAM, "run", *map(str, options)], env=environment(), cwd=test.folder,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while attempt % 4 and whole_lines(killed) == before and process.poll() is None:
            time.sleep(0.001)
        time.sleep(chance.uniform(0.002, 0.04))
        stop = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
        process.send_signal(stop)
        test.assertEqual(process.wait(), -stop, "the sweep ended before it was killed")
        test.assertTrue(whole_lines(killed).startswith(before), "a finished row was lost or changed")

    test.gemmlab("run", "--resume", killed)
    test.assertEqual(keys(killed), keys(whole))
    test.assertEqual(len({row["run_id"] for row in read_rows(killed)}), 1)
