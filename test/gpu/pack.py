"""Makes a folder that tests and times the CUDA backend, and needs only Python, numpy and a GPU."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import casebook
from casebook import Case, Failure
from expectations import Expectations
from packed import BACKEND, Pack
from run_cases import configurations_of
from toolchain import Refusal, run

HERE = Path(__file__).absolute().parent
EXECUTION = HERE.parent / "execution"
MAX_BYTES = 64 << 20


def copy_programs(pack: Pack, dcc: Path, folders: Sequence[Path]) -> None:
    for folder in (*folders, EXECUTION / "backends"):
        shutil.copytree(folder, pack.root / folder.name)
    for file in (*EXECUTION.glob("*.py"), HERE / "packed.py", HERE / "nvcc_peer.py"):
        shutil.copyfile(file, pack.root / file.name)
    for file, copy in (
        (HERE / "run.py", pack.root / "run"),
        (dcc.with_name("dcc-run"), pack.runner),
    ):
        shutil.copyfile(file, copy)
        copy.chmod(0o755)


def compile_case(pack: Pack, case: Case, expected: Expectations, dcc: Sequence[str | Path]) -> None:
    own_flags = case.launch().flags
    for flag in configurations_of(case, BACKEND, expected).values():
        flags = (flag, *own_flags)
        module, complaint = pack.module(case, flags), pack.complaint(case, flags)
        if module.exists() or complaint.exists():
            continue
        try:
            source = case.source.with_suffix(case.source.suffix or ".cpp")
            run(*dcc, source, f"--backends={BACKEND}", *flags, "-o", module)
        except Refusal as refusal:
            if not expected.refusal_of(case):
                raise
            complaint.write_text(refusal.complaint)


def fill(pack: Pack, options: argparse.Namespace) -> None:
    folders = [EXECUTION / name for name in options.only or ()] or [
        path.parent for path in sorted(EXECUTION.glob("*/cases.py"))
    ]
    copy_programs(pack, options.dcc, folders)
    for folder in (pack.modules, pack.peers, pack.host_builds):
        folder.mkdir()
    pack.keep_host_builds()
    expected = Expectations.load(BACKEND)
    for case in (case for folder in folders for case in casebook.load(folder)):
        compile_case(pack, case, expected, [options.dcc, *options.flags])
        if not case.source.suffix and (peer := case.source.with_suffix(".cu")).exists():
            # PTX, so that the driver's one assembler finishes both sides, for any GPU.
            run(options.nvcc, "-O3", "-arch=compute_75", "-ptx", peer, "-o", pack.peer(case))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./x pack", description=__doc__)
    parser.add_argument("--dcc", type=Path, default="bazel-bin/tools/dcc")
    parser.add_argument("--nvcc", type=Path, default="nvcc")
    parser.add_argument("--only", action="append", help="this folder of test/execution")
    parser.add_argument("folder", type=Path, help="it must be new, or empty")
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="for dcc, such as --arch=sm_90")
    options = parser.parse_args()
    folder = options.folder.absolute()
    try:
        if folder.exists() and any(folder.iterdir()):
            sys.exit(f"./x pack: '{folder}' is not empty")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "pack")).mkdir()
            fill(Pack(draft), options)
            size = sum(file.stat().st_size for file in draft.rglob("*"))
            if size > MAX_BYTES:
                sys.exit(f"./x pack: the folder would take {size >> 20} MiB; the limit is 64")
            draft.replace(folder)
    except (Failure, OSError) as failure:
        sys.exit(f"./x pack: {failure}")
    print(f"packed {size / 2**20:.1f} MiB; on a machine with a GPU, see: {folder}/run --help")


if __name__ == "__main__":
    main()
