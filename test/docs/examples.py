# RUN: rm -rf %t && %cuda PYTHONPATH=%S/Inputs %python %s %root %prefix %t
"""Compiles or runs every fenced block of the manual, with dcc as it is installed.

Each page has a folder, and its blocks are taken in order:

- A whole kernel is compiled, and becomes the source that the page's commands name.
- Each line of an `sh` block is run. IR that follows must be in what the last line printed.
- The command of a `console` block is run, and must print the other lines.
- Any other block needs a recipe in Inputs/blocks.toml, or this fails.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from manual import RECIPES, SETTINGS, Block, list_pages, read_blocks

# What marks a block as a whole source, and the suffix that it then has.
SOURCES = {
    "#include <dotcompute/kernel.h>": ".cpp",
    "\n__global__ void": ".cu",
    "kernel void": ".cl",
    "[numthreads": ".hlsl",
    "public static class": ".cs",
}
DATA = dict(x=1000, y=1000, m=10, taps=2) | {"in": 1024}


@dataclass
class Step:
    block: Block
    command: str
    prints: str = ""
    fails: bool = False


def furnish(folder: Path, page: Path, root: Path, prefix: Path) -> None:
    """Makes the folder look like a built checkout, with the files that the page takes as given."""
    (folder / "examples/saxpy").mkdir(parents=True)
    for name in ("examples/saxpy/saxpy.cpp", "saxpy.cpp", "k.cpp"):
        shutil.copyfile(root / "examples/saxpy/saxpy.cpp", folder / name)
    links = {
        "PREFIX": prefix,
        "bazel-bin/test": root / "test",
        "bazel-bin/tools": prefix / "bin",
        "frontend/include": prefix / "include",
        "test": root / "test",
    }
    for name, target in links.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).symlink_to(target)
    for name, size in DATA.items():
        np.save(folder / f"{name}.npy", np.arange(size, dtype=np.float32))
    for name, text in SETTINGS["files"].get(page.name, {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def list_commands(block: Block, unused: set[str]) -> Iterator[str]:
    for line in block.text.splitlines():
        for change in SETTINGS["command"]:
            if re.search(change["matches"], line):
                unused.discard(change["matches"])
                line = (
                    "" if "excuse" in change else re.sub(change["matches"], change["becomes"], line)
                )
        if line:
            yield line


def plan(page: Path, folder: Path, unused: set[str]) -> Iterator[Step]:
    blocks = read_blocks(page)
    recipes = {recipe.find(blocks).line: recipe for recipe in RECIPES if recipe.page == page.name}
    for block in blocks:  # first, since a command may come before the program that it builds
        if recipe := recipes.get(block.line):
            (folder / recipe.file).write_text(recipe.frame.replace("@BLOCK@", block.text))
    for index, block in enumerate(blocks):
        later = blocks[index + 1 :]
        if recipe := recipes.get(block.line):
            if recipe.run:
                (folder / "block.txt").write_text(block.text)
                yield Step(block, recipe.run, recipe.prints.replace("@BLOCK@", block.text))
        elif block.language == "sh":
            shown = later[0].text if later and later[0].language in ("mlir", "ptx") else ""
            commands = list(list_commands(block, unused))
            yield from (Step(block, line, shown * (line == commands[-1])) for line in commands)
        elif block.language in ("mlir", "ptx") and index and blocks[index - 1].language == "sh":
            pass  # checked with its command
        elif block.language == "console":
            command, shown = block.text.removeprefix("$ ").split("\n", 1)
            yield Step(block, command, shown, fails="error: " in shown)
        elif suffix := next((end for mark, end in SOURCES.items() if mark in block.text), None):
            commands = [other.text for other in later if other.language == "sh"]
            named = re.search(rf"^dcc (?:\w+ )?(\w+\{suffix}) ", "".join(commands), re.MULTILINE)
            name = named[1] if named else f"k{suffix}"
            (folder / name).write_text(block.text)
            yield Step(block, f"dcc {name} --emit={'spirv' if suffix == '.hlsl' else 'mlir'}")
        else:
            yield Step(block, "echo 'Nothing tests this block: add it to blocks.toml.'; false")


def find_fault(step: Step, folder: Path) -> str | None:
    words = "bash", "-e", "-o", "pipefail", "-c", step.command
    done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    printed = done.stdout.decode(errors="replace")
    if done.returncode != int(step.fails):
        return f"exits with {done.returncode}:\n{printed[-2000:]}"
    dense = "".join(printed.split())
    for line in step.prints.splitlines():
        if not re.search(".*".join(map(re.escape, "".join(line.split()).split("..."))), dense):
            return f"does not print {line!r}:\n{printed[-2000:]}"
    return None


def main() -> int:
    root, prefix, scratch = map(Path, sys.argv[1:])
    os.environ.update(
        PATH=f"{prefix}/bin{os.pathsep}{os.environ['PATH']}",
        PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig",
        PYTHONPATH=f"{prefix}/lib/python3/dist-packages",
    )
    pages = list_pages(root)
    assert {recipe.page for recipe in RECIPES} | set(SETTINGS["files"]) <= {p.name for p in pages}
    unused = {change["matches"] for change in SETTINGS["command"]}
    count, faults = 0, []
    for page in pages:
        if page.parent.name == "rules":  # test/diagnostics/tools/pages.py checks two kernels each
            languages = [block.language for block in read_blocks(page)]
            assert languages in (["cpp"] * 2, ["csharp"] * 2), f"{page.name} has other blocks"
            continue
        furnish(folder := scratch / page.stem, page, root, prefix)
        for step in plan(page, folder, unused):
            count += 1
            if fault := find_fault(step, folder):
                faults.append(f"{page.name}:{step.block.line}: {step.command}\n{fault}")
    faults += [f"blocks.toml: no command matches {pattern!r}" for pattern in sorted(unused)]
    print(*faults, f"{count} commands, {len(faults)} faults", sep="\n")
    return 1 if faults or not count else 0


if __name__ == "__main__":
    sys.exit(main())
