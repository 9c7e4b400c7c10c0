"""Writes an image, and the edges that examples/cmake must find in it."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

HEIGHT, WIDTH = 37, 53


def convolve(image: Any, weights: Any) -> Any:
    padded = np.pad(image, 1, "edge")
    return sum(weights[y, x] * padded[y : y + HEIGHT, x : x + WIDTH] for y, x in np.ndindex(3, 3))


colour = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 3))
smooth = convolve(colour @ [77, 150, 29] // 256, np.outer([1, 2, 1], [1, 2, 1])) // 16
sobel = np.outer([1, 2, 1], [-1, 0, 1])
edges = 255 * (abs(convolve(smooth, sobel)) + abs(convolve(smooth, sobel.T)) >= 96)
assert 0.1 < edges.mean() / 255 < 0.9
for path, kind, pixels in zip(sys.argv[1:], ("P6", "P5"), (colour, edges), strict=True):
    header = f"{kind}\n{WIDTH} {HEIGHT}\n255\n".encode()
    Path(path).write_bytes(header + pixels.astype(np.uint8).tobytes())
