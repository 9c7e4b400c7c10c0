# RUN: rm -rf %t && %cuda %python %s %root %t
"""Compiles each whole kernel in the manual, and runs each command that calls dcc's tools.

A page's kernel becomes the source that its commands name. Commands for `./x` and for other build
tools are run by test/package and test/examples. Each line of a block of IR must be in what the
command before it prints.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

# What marks a block as a whole source, and the suffix that it then has.
SOURCES = {
    "#include <dotcompute/kernel.h>": ".cpp",
    "\n__global__ void": ".cu",
    "kernel void": ".cl",
    "[numthreads": ".hlsl",
    "public static class": ".cs",
}
DATA = dict(x=1000, y=1000, m=10, taps=2) | {"in": 1024}
COMMAND = re.compile(r"(bazel-bin/tools/)?dcc\b|/usr/bin/python3 -c")


def furnish(folder: Path, root: Path) -> None:
    saxpy = root / "examples/saxpy/saxpy.cpp"
    (folder / "examples/saxpy").mkdir(parents=True)
    for name in ("examples/saxpy/saxpy.cpp", "saxpy.cpp", "k.cpp"):
        shutil.copyfile(saxpy, folder / name)
    (folder / "Helpers.cs").write_text("static class Helpers {}\n")
    for name, size in DATA.items():
        np.save(folder / f"{name}.npy", np.arange(size, dtype=np.float32))


def list_commands(page: str, folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each with the lines that it must print."""
    for block in re.finditer(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        language, text = block.groups()
        if language == "sh":
            lines = (line for line in text.splitlines() if COMMAND.match(line))
            shown = re.match(r"\s*```(?:mlir|ptx)\n(.*?)```", page[block.end() :], re.DOTALL)
            wanted = shown[1].replace("...", "").splitlines() if shown else []
            yield from ((line, wanted) for line in lines if "--load-pass-plugin" not in line)
        elif suffix := next((end for mark, end in SOURCES.items() if mark in text), None):
            named = re.search(rf"^dcc (?:\w+ )?(\w+\{suffix}) ", page[block.end() :], re.MULTILINE)
            name = named[1] if named else f"k{suffix}"
            (folder / name).write_text(text)
            yield f"dcc {name} --emit={'spirv' if suffix == '.hlsl' else 'mlir'}", []


def main() -> int:
    root, scratch = map(Path, sys.argv[1:])
    count = failed = 0
    for page in (root / "README.md", *sorted(root.glob("docs/*.md"))):
        furnish(folder := scratch / page.stem, root)
        for command, wanted in list_commands(page.read_text(), folder):
            words = "bash", "-o", "pipefail", "-c", command.removeprefix("bazel-bin/tools/")
            done = subprocess.run(words, cwd=folder, capture_output=True, check=False)
            count += 1
            printed = b"".join((done.stdout + done.stderr).split())
            missing = [line for line in wanted if "".join(line.split()).encode() not in printed]
            if done.returncode != 0 or missing:
                failed += 1
                print(f"{page.name}: {command}", *missing, done.stderr.decode()[:2000], sep="\n")
    print(f"{count} commands, {failed} failed")
    return 1 if failed or not count else 0


if __name__ == "__main__":
    sys.exit(main())
