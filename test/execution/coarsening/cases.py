"""Coarsening changes no result. `plan` and `--coarsen` reach the versions that a backend makes; the
other ways run the passes on the kernel itself, and so on any backend."""

import numpy as np

from casebook import Array, Launch, Rng, blank, case

i32 = np.int32
AFTER = "dc-combine-atomics,dc-privatize-atomics,dc-group-accesses"
FLAGS = {
    "plan": (),
    "4x2": ("--coarsen=4,2",),
    "3x5": ("--coarsen=3,5",),
    "adjacent": (f"--pass-at=prepared=dc-drop-barriers,dc-coarsen{{x=4 y=2}},{AFTER}",),
    "interleaved": (f"--pass-at=prepared=dc-coarsen{{x=2 y=3 interleave stride}},{AFTER}",),
}
WAYS = list(FLAGS)


def numbers(rng: Rng, *shape: int) -> Array:
    return rng.integers(0, 1000, shape, i32)


@case("kernels", way=WAYS[:3], n=[1, 4099])
def unguarded(rng: Rng, way: str, n: int) -> Launch:
    rgb = rng.integers(0, 256, (n, 3), np.uint8)
    want = dict(out=rgb[:, 0] + 2 * rgb[:, 2])
    return Launch({"in": rgb} | blank(want), want, threads=n, flags=FLAGS[way])


@case("kernels", way=WAYS, by=[4, 5])
def shifted(rng: Rng, way: str, by: int) -> Launch:
    n = 2001
    x = numbers(rng, n + by)
    marks = np.where(x[:n] % 3 == 0, np.arange(n), 0)
    want = dict(out=np.concatenate([x[by:] - np.append(7, x[: n - 1]), marks]).astype(i32))
    return Launch({"in": x, "by": by, "n": n} | blank(want), want, n, 64, flags=FLAGS[way])


@case("kernels", way=WAYS, width=[132, 135])
def stencil(rng: Rng, way: str, width: int) -> Launch:
    height = 41
    image = numbers(rng, height, width)
    padded = np.pad(image, 1, "edge")
    parts = [(y + 1) * padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    want = dict(out=np.array(parts).sum(0).astype(i32))
    shape = np.array((width, height), [("width", i32), ("height", i32)])
    args = {"in": image, "width": width, "shape": shape} | blank(want)
    return Launch(args, want, (width, height), (8, 8), flags=FLAGS[way])


@case("kernels", way=WAYS, columns=[128, 131])
def product(rng: Rng, way: str, columns: int) -> Launch:
    rows, inner = 67, 5
    a, b = numbers(rng, rows, inner), numbers(rng, inner, columns)
    want = dict(c=np.stack([a @ b, a @ b + 1]))
    args = dict(a=a, b=b, rows=rows, inner=inner, columns=columns) | blank(want)
    return Launch(args, want, (columns, rows, 2), (8, 4, 2), flags=FLAGS[way])


@case("kernels", way=WAYS)
def tiles(rng: Rng, way: str) -> Launch:
    n = 43
    a, b = numbers(rng, 2, n, n)
    want = dict(c=a @ b)
    return Launch(dict(a=a, b=b, n=n) | blank(want), want, (n, n), (8, 8), flags=FLAGS[way])


@case("kernels", way=WAYS, block=[64, 256])
def block_sums(rng: Rng, way: str, block: int) -> Launch:
    x = numbers(rng, 2500)
    sums = np.add.reduceat(x, range(0, x.size, block), dtype=i32)
    want = dict(sums=sums[::-1].copy(), total=np.array([x.sum()], i32))
    return Launch({"in": x} | blank(want), want, x.size, block, flags=FLAGS[way])


@case("kernels", way=WAYS)
def uneven_blocks(rng: Rng, way: str) -> Launch:
    want = dict(out=((np.arange(9)[:, None] + np.arange(32)) % 32).astype(i32))
    return Launch(blank(want), want, 9 * 32, 32, flags=FLAGS[way])


@case("kernels", way=WAYS)
def late_index(rng: Rng, way: str) -> Launch:
    x = numbers(rng, 70, 32)
    want = dict(out=np.where(x[:, ::-1] % 2 == 0, np.arange(70)[:, None], 0).astype(i32))
    return Launch({"in": x} | blank(want), want, x.size, 32, flags=FLAGS[way])


@case("kernels", way=WAYS, bins=[37, 5000])
def totals(rng: Rng, way: str, bins: int) -> Launch:
    x = rng.integers(0, 10**6, 9001, i32)
    want = dict(
        bins=np.bincount(x % bins, minlength=bins).astype(i32),
        largest=np.array([x[x % 5 != 0].max()], i32),
        rest=np.array([0, -(x % 100).sum()], i32),
    )
    return Launch({"in": x} | blank(want), want, x.size, 96, flags=FLAGS[way])
