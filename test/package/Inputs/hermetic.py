"""Runs the DccCompile action of a Bazel execution log again, and checks each file that it opens.

usage: hermetic.py LOG EXECUTION_ROOT
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The executor's own: the dynamic loader's and glibc's, and what Clang asks of the distribution.
ALLOWED = re.compile(r"/(proc|sys|dev|etc)/|.*/lib(c|m|dl|rt|pthread)\.so\.\d$")

log, root = Path(sys.argv[1]).read_text(), Path(sys.argv[2]).absolute()
spawns = json.loads("[" + re.sub(r"^\}\{", "},{", log, flags=re.MULTILINE) + "]")
(spawn,) = (each for each in spawns if each["mnemonic"] == "DccCompile")

with tempfile.TemporaryDirectory() as scratch:
    for path in (each["path"] for each in spawn["inputs"]):
        Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
        Path(scratch, path).symlink_to(root / path)
    for path in spawn["listedOutputs"]:
        Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
    trace = Path(scratch, "trace")
    settings = [f"-E{each['name']}={each['value']}" for each in spawn["environmentVariables"]]
    command = ["/usr/bin/strace", "-fzo", str(trace), "-etrace=open,openat,execve", *settings]
    subprocess.run(
        [*command, *spawn["commandArgs"]], cwd=scratch, env={"TMPDIR": scratch}, check=True
    )
    opened = {os.path.normpath(path) for path in re.findall(r'"(/[^"]*)"', trace.read_text())}
    outside = {path for path in opened if not path.startswith(scratch) and not ALLOWED.match(path)}
    assert not outside, outside
    for path in spawn["listedOutputs"]:
        assert Path(scratch, path).read_bytes() == (root / path).read_bytes(), path
print("cache hit:", spawn["cacheHit"])
