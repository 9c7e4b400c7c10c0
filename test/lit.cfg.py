"""Configures lit for a run under Bazel, through `lit_tests` in tools/bazel/lit.bzl."""

import os
from pathlib import Path
from typing import Any

import lit.formats

config: Any  # lit defines it before it runs this file

# Bazel's tree of links holds only what the test declared, and has no spaces in its path.
root = Path(os.environ["TEST_SRCDIR"], os.environ["TEST_WORKSPACE"])
scratch = os.environ["TEST_TMPDIR"]

config.name = "dcc"
config.suffixes = [".cpp", ".mlir", ".py", ".test"]
config.test_format = lit.formats.ShTest(execute_external=True)  # RUN lines are bash, with pipefail
config.test_source_root = str(root / "test")
config.test_exec_root = scratch

tool_folders = [str((root / tool).parent) for tool in os.environ["DCC_LIT_TOOLS"].split()]
cuda = os.environ.get("CUDA_HOME", "/usr/local/cuda")  # ./x test sets it
config.environment.update(
    CUDA_HOME=cuda,
    PATH=os.pathsep.join(
        [*tool_folders, "/usr/lib/llvm-22/bin", f"{cuda}/bin", os.environ["PATH"]]
    ),
    HOME=scratch,  # keeps dcc's cache of modules out of the user's
    TMPDIR=scratch,
    PYTHONDONTWRITEBYTECODE="1",
)

for name, value in os.environ.items():
    if name.startswith(("VK_", "OCL_")) or name in ("DCC_SPIRV_VAL", "DCC_DOTNET"):  # from ./x test
        config.environment[name] = value

# Debian's interpreter is the one that has Debian's numpy.
config.substitutions.append(("%python", "/usr/bin/python3"))
config.substitutions.append(("%root", str(root)))
config.substitutions.append(("%prefix", str(root / "tools/package/prefix")))  # as installed
config.substitutions.append(("%bazel", os.environ.get("DCC_BAZEL", "bazel")))  # ./x test sets it
config.substitutions.append(("%cuda", f"env LD_LIBRARY_PATH={root}/test/cuda/driver"))
