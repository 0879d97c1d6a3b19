"""The lines that go back to gemmlab. They have a descriptor of their own, since the script's output is discarded."""

from __future__ import annotations

import os
from typing import NoReturn, TextIO

answer: TextIO = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="surrogateescape")


class UnsupportedKernel(Exception):
    """We cannot call the kernel. Its arguments are the refusal to send if the script has no other kernel."""


def send(*fields: object) -> None:
    print(*(" ".join(str(each).split()) for each in fields), sep="\t", file=answer, flush=True)


def refuse(kind: str, *details: object) -> NoReturn:
    send(kind, *details)
    os._exit(0)
