#!/usr/bin/env python3
"""Write files as a C table: embed.py OUTPUT SYMBOL SOURCE_ROOT FILE...

The output defines `const Embedded SYMBOL[]`, which ends with an entry whose name is NULL.
"""

import os
import sys
from pathlib import Path


def main(output: str, symbol: str, root: str, *files: str) -> None:
    lines = ['#include "core/embedded.h"']
    entries = []
    for index, file in enumerate(files):
        data = Path(file).read_bytes()
        lines.append(f"static const unsigned char file{index}[] = {{{','.join(map(str, data + bytes(1)))}}};")
        entries.append(f'{{"{os.path.relpath(file, root)}", (const char *)file{index}, {len(data)}}},')
    lines += [f"const Embedded {symbol}[] = {{", *entries, "{0}};", ""]
    Path(output).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
