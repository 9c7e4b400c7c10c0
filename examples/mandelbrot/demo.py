"""Draws the Mandelbrot set with dcc, and checks and times it against a scalar C++ loop."""

import argparse
import ctypes
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

KERNEL = Path(__file__).with_name("mandelbrot.cpp")
ESCAPE = np.dtype([("steps", "i4"), ("magnitude", "f4")])  # `Escape` in escape.h
LIMIT = 500
PALETTE = [
    (4, 6, 40),
    (24, 70, 170),
    (90, 190, 235),
    (250, 250, 235),
    (255, 170, 20),
    (120, 20, 40),
]
Pixels = NDArray[np.void]


def run_kernel(dcc: Path, width: int, height: int) -> tuple[Pixels, float]:
    """Returns the kernel's output, and the milliseconds that one launch takes."""
    # --fp=strict fuses no multiply and add, so that every bit matches the scalar loop's.
    launch = [str(KERNEL), "--fp=strict", "--threads", f"{width},{height}"]
    launch += [f"pixels=zeros:{height},{width}", f"width={width}", f"height={height}"]
    launch += [f"limit={LIMIT}"]
    with tempfile.TemporaryDirectory() as out:
        subprocess.check_output([dcc, "run", *launch, "--out", out])
        pixels = np.load(Path(out, "pixels.npy"))
    report = subprocess.check_output([dcc, "bench", *launch], text=True)
    return pixels, float(report.rpartition("median_ms=")[2])


def run_scalar(library: Path, width: int, height: int) -> tuple[Pixels, float]:
    pixels = np.zeros((height, width), ESCAPE)
    loop = ctypes.CDLL(str(library.absolute())).mandelbrot
    seconds = timeit.repeat(lambda: loop(pixels.ctypes, width, height, LIMIT), number=1, repeat=3)
    return pixels, statistics.median(seconds) * 1e3


def paint(pixels: Pixels) -> Image.Image:
    outside = pixels["steps"] < LIMIT
    escaped = pixels[outside]
    steps = escaped["steps"] + 4 - np.log2(np.log2(escaped["magnitude"]))  # with no bands
    shade = (np.log(steps / 3).clip(0) / np.log(LIMIT / 3)) * (len(PALETTE) - 1)
    rgb = np.zeros((*pixels.shape, 3), np.uint8)
    for channel, stops in enumerate(np.transpose(PALETTE)):
        rgb[outside, channel] = np.interp(shade, range(len(PALETTE)), stops)
    return Image.fromarray(rgb)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dcc", type=Path, default="dcc")
    parser.add_argument("--scalar", type=Path, required=True, help="scalar.cpp as a shared library")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1280), metavar=("W", "H"))
    options = parser.parse_args()

    pixels, kernel_ms = run_kernel(options.dcc, *options.size)
    reference, scalar_ms = run_scalar(options.scalar, *options.size)
    if wrong := np.count_nonzero(pixels != reference):
        sys.exit(f"{wrong} pixels differ between the kernel and the scalar loop")
    options.output.parent.mkdir(parents=True, exist_ok=True)
    paint(pixels).save(options.output)

    print(f"All {pixels.size:,} pixels match the scalar loop's, bit for bit.")
    print(f"  scalar C++ loop, one core  {scalar_ms:9.2f} ms")
    print(f"  dcc kernel, every core     {kernel_ms:9.2f} ms  ({scalar_ms / kernel_ms:.1f}x)")
    print(f"Wrote {options.output.absolute()}")


if __name__ == "__main__":
    main()
