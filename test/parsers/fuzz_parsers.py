"""Fuzzes dcc's own parsers under AddressSanitizer and UndefinedBehaviorSanitizer."""

# RUN: %python %s fuzzer --runs 20000

import argparse
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np


def arrays() -> Iterator[bytes]:
    body = [("id", "<i2"), ("on", "?"), ("place", ">f4", (3,))]
    for version, array in [
        ((1, 0), np.arange(6, dtype="f4")),
        ((2, 0), np.asfortranarray(np.ones((2, 3, 2), ">f4"))),
        ((3, 0), np.zeros(2, body)),
        ((1, 0), np.zeros((2, 1), np.dtype(body, align=True))),
        ((1, 0), np.zeros(1, "V20")),
        ((1, 0), np.array(7, "i2")),
    ]:
        file = io.BytesIO()
        np.lib.format.write_array(file, array, version)  # type: ignore[no-untyped-call]
        yield file.getvalue()


def modules() -> Iterator[bytes]:
    for path in sorted(Path(__file__).absolute().parents[1].glob("compat/Inputs/*.dcm")):
        whole = path.read_bytes()
        yield whole[:200]
        description = json.loads(whole[32 : 32 + int.from_bytes(whole[24:32], "little")])
        for kernel in description["kernels"]:
            name = kernel["name"]
            images = [each for each in description["images"] if name in each["kernels"]]
            for image in images:
                entries = {key: x for key, x in image.get("entries", {}).items() if key == name}
                small = image | dict(kernels=[name], entries=entries, offset=0, size=9)
                yield json.dumps(dict(kernels=[kernel], images=[small])).encode()


def projects() -> Iterator[bytes]:
    settings = dict(
        preset="release",
        backends=["cpu", "cuda"],
        definitions=dict(A=1, B=None, C=True, D="é"),
        include_directories="inc",
        optimization_level=2,
        warnings=["all"],
        warnings_as_errors=False,
        preferred_languages=dict(cuda="cl"),
    )
    yield b"\xef\xbb\xbf" + json.dumps(settings).encode()


def launches() -> Iterator[bytes]:
    values = "bodies=zeros:2,3 v=1,-2.5e3,inf n=-0x7f big=18446744073709551615 h=1e-3 on=True"
    for start in "--threads 64,2 --block=8,2 x=zeros:9", "--shared-bytes 9 --device 0 -- x=@bodies":
        yield f"k.dcm {start} {values} room=local:16".replace(" ", "\n").encode()


SEEDS = dict(dcm=modules, npy=arrays, json=projects, launch=launches)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./x fuzz parsers", description=__doc__)
    parser.add_argument("fuzzer")
    parser.add_argument("--runs", type=int, default=1_000_000, help="for each parser")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parser", action="append", choices=SEEDS)
    options = parser.parse_args()
    fuzzer = Path(shutil.which(options.fuzzer) or options.fuzzer).absolute()
    status = 0
    for name in options.parser or SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            seeds = list(SEEDS[name]())
            assert seeds, name
            for number, seed in enumerate(seeds):
                Path(folder, f"seed{number}").write_bytes(seed)
            done = subprocess.run(
                [fuzzer, ".", f"-runs={options.runs}", f"-seed={options.seed}", "-timeout=20"],
                cwd=folder,
                env=os.environ | dict(DCC_PARSER=name),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
            if done.returncode == 0:
                edges = re.findall(r"cov: (\d+)", done.stderr)[-1]
                print(f"{name}: {options.runs} inputs reached {edges} edges", flush=True)
                continue
            status = 1
            print(f"FAIL: {name}", *re.findall(r"^(?!#\d+\t).*", done.stderr, re.M), sep="\n")
            for path in Path(folder).glob("*-*"):
                print(f"the input: {path.read_bytes()!r}")
    return status


if __name__ == "__main__":
    sys.exit(main())
