"""Runs clang-tidy on some files of compile_commands.json, but for those that passed as they are.

Usage: tidy.py FOLDER PLUGIN, with the files' names on standard input, each ended by a null byte.
FOLDER gets an empty file for each state of a source that has passed. PLUGIN is TidyScope.cpp's.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TIDY = "clang-tidy-22"


def list_inputs(entry: dict[str, Any]) -> list[Path]:
    """The source and the project's headers that it includes; none if one is missing."""
    command = [*entry["arguments"], "-MM", "-MF", "-", "-o", os.devnull, "-w"]
    command = [word for word in command if word != "-MD"]
    rule = subprocess.run(
        command, cwd=entry["directory"], capture_output=True, text=True, check=False
    )
    words = shlex.split(rule.stdout.replace("\\\n", "")) if rule.returncode == 0 else []
    return [Path(entry["directory"], word.removeprefix("/proc/self/cwd/")) for word in words[1:]]


def check(entry: dict[str, Any], settings: bytes, passes: Path, plugin: Path) -> bool:
    inputs = list_inputs(entry)
    # Every checkout shares the records.
    command = shlex.join(word.replace(str(Path.cwd()), "") for word in entry["arguments"])
    state = hashlib.sha256(settings + command.encode())
    for path in inputs:
        state.update(hashlib.sha256(path.read_bytes()).digest())
    record = passes / state.hexdigest()
    if inputs and record.exists():
        return True
    if subprocess.call([TIDY, f"--load={plugin}", "--quiet", "-p", ".", entry["file"]]) != 0:
        return False
    record.touch()
    return True


def main() -> int:
    passes, plugin = (Path(word).absolute() for word in sys.argv[1:])
    passes.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output([TIDY, "--version"]) + Path(".clang-tidy").read_bytes()
    chosen = {str(Path(name).absolute()) for name in sys.stdin.read().split("\0")}
    entries = json.loads(Path("compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [
            pool.submit(check, e, settings, passes, plugin) for e in entries if e["file"] in chosen
        ]
    return 0 if all(job.result() for job in jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
