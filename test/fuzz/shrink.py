"""Cuts a failing kernel down while it still fails at the same stage."""

import itertools
import shlex
import time
from dataclasses import replace
from pathlib import Path

from trial import Finding, Tools, Trial, Undefined


def shrink(tools: Tools, finding: Finding, folder: Path, seconds: float) -> Finding:
    deadline = time.monotonic() + seconds
    position, has_shrunk = 0, False
    while time.monotonic() < deadline:
        tree = next(itertools.islice(finding.kernel.tree.shrunk(), position, None), None)
        if tree is None and not has_shrunk:
            break
        if tree is None:
            position, has_shrunk = 0, False
            continue
        try:
            found = Trial(tools, [replace(finding.kernel, tree=tree)], folder).check(finding.target)
        except Undefined:
            found = []
        if found and found[0].stage == finding.stage:
            finding, has_shrunk = found[0], True
        else:
            position += 1
    return finding


def keep(tools: Tools, finding: Finding, folder: Path) -> None:
    """Leaves the kernel, its data and the commands that show the fault."""
    trial = Trial(tools, [finding.kernel], folder)
    commands = [
        trial.compile_command([finding.kernel], finding.target),
        trial.launch_command(finding.kernel, finding.target),
    ]
    lines = [f"# {line}" for line in finding.message.splitlines()]
    lines += [shlex.join(map(str, command)) for command in commands]
    (folder / "repeat.sh").write_text("\n".join(lines) + "\n")
