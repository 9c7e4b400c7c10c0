"""Writes compile_commands.json for clang-tidy and editors. Run from the top of the workspace.

usage: compile_commands.py ACTIONS EXECUTION_ROOT FILE...

ACTIONS is the JSON that `bazel aquery` prints for the C++ compilations. A FILE that is not among
them is a kernel or a benchmark's peer, and gets the kernel header on its include path. The FILEs
that have a command are printed, each followed by a NUL.
"""

import json
import re
import sys
from pathlib import Path

KERNEL_COMMAND = [
    "clang++-22",
    "-std=c++20",
    "-Wno-unknown-attributes",
    f"-isystem{Path('frontend/include').absolute()}",
    "-c",
]
REPEATS = {"-fsanitize=thread", "-fno-sanitize=vptr", "--target=aarch64-linux-gnu"}
# A lit test that expects an error, holds several files or needs macros is no program as it stands.
NOT_A_PROGRAM = re.compile(r"expected-error|error:|RUN:.*(\bnot |split-file| -[DI])")


def compiled_by_bazel(actions: Path) -> dict[Path, list[str]]:
    commands = {}
    for action in json.loads(actions.read_text())["actions"]:
        arguments = action["arguments"]
        at = arguments.index("-c") + 1
        source = Path(arguments[at])
        # Generated sources are not in the workspace, and some builds repeat others.
        if source.exists() and REPEATS.isdisjoint(arguments):
            commands[source] = arguments[:at]
    return commands


def stands_alone(source: Path) -> bool:
    text = source.read_text(errors="replace")
    return "Inputs" not in source.parts and not NOT_A_PROGRAM.search(text)


def main() -> None:
    actions, execution_root, *files = map(Path, sys.argv[1:])
    commands = compiled_by_bazel(actions)
    for source in filter(stands_alone, files):
        commands.setdefault(source, KERNEL_COMMAND)
    database = [
        {
            "directory": str(execution_root),
            "file": str(source.absolute()),
            "arguments": [*command, str(source.absolute())],
        }
        for source, command in commands.items()
    ]
    Path("compile_commands.json").write_text(json.dumps(database, indent=1))
    print("".join(f"{source}\0" for source in files if source in commands), end="")


if __name__ == "__main__":
    main()
