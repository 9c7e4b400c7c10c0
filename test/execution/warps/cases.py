"""Warp operations in blocks of every shape, with partial warps and missing lanes."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from casebook import Array, Launch, Rng, case, zeros

BLOCKS = 3
SHAPES = [(32,), (128,), (50,), (7,), (8, 8), (16, 16), (48, 2), (5, 7), (3, 5, 6)]
Shape = tuple[int, ...]


def count(block: Shape) -> int:
    return BLOCKS * math.prod(block)


def warps(block: Shape) -> Iterator[Array]:
    """The ranks of each warp's threads."""
    for ranks in np.arange(count(block)).reshape(BLOCKS, -1):
        yield from np.split(ranks, range(32, ranks.size, 32))


def in_blocks(args: dict[str, Any], expect: dict[str, Array], block: Shape) -> Launch:
    return Launch(args, expect, (BLOCKS * block[0], *block[1:]), block)


def exchange(lanes: dict[int, int], lane: int, source: int) -> list[int]:
    """What one lane gets, given the values of the lanes that take part."""
    shuffles = [lanes.get(n, lanes[lane]) for n in (5, source, lane + 3, lane - 17, lane ^ 9)]
    ballot, values = sum(1 << n for n in lanes if lanes[n] > 0), lanes.values()
    return [lane, *shuffles, ballot, sum(values), min(values), max(values), len(values)]


@case("warps", block=SHAPES, divergent=[False, True])
def collectives(rng: Rng, block: Shape, divergent: bool) -> Launch:
    n = count(block)
    values, sources = rng.integers(-999, 999, n, np.int32), rng.integers(-3, 36, n, np.int32)
    sides = rng.integers(0, 3, n, np.int32) if divergent else np.ones(n, np.int32)
    want = zeros((n, 11), np.int64)
    for warp in warps(block):
        for side, sign in ((1, 1), (2, -1)):
            lanes = {k: sign * int(values[i]) for k, i in enumerate(warp) if sides[i] == side}
            for lane in lanes:
                want[warp[lane]] = exchange(lanes, lane, sources[warp[lane]])
    args = dict(values=values, sources=sources, sides=sides, out=zeros(want.shape))
    return in_blocks(args, dict(out=want.astype(np.int32)), block)


def tree_sum(values: Array) -> Any:
    """Adds lanes 16 apart first, then 8, 4, 2 and 1: the order decides a float's rounding."""
    values = np.pad(values, (0, 32 - values.size))
    for half in (16, 8, 4, 2, 1):
        values = values[:half] + values[half:]
    return values[0]


@case("warps", block=[(64,), (5, 9)])
def every_type(rng: Rng, block: Shape) -> Launch:
    shape = (count(block), 4)
    args: dict[str, Array] = dict(
        u32=rng.integers(0, 2**32, shape, np.uint32),
        i64=rng.integers(-(2**57), 2**57, shape, np.int64),
        u64=rng.integers(0, 2**64, shape, np.uint64),
        f32=rng.standard_normal(shape, np.float32),
        f64=rng.standard_normal(shape),
    )
    want = {name: np.zeros_like(array) for name, array in args.items()}
    for name, results in want.items():
        for warp in warps(block):
            values = args[name][warp, 0]
            results[warp, :3] = tree_sum(values), values.min(), values.max()
            results[warp, 3] = values[np.minimum(np.arange(warp.size) ^ 1, warp.size - 1)]
    return in_blocks(args, want, block)


@case("warps", block=SHAPES)
def in_loops(rng: Rng, block: Shape) -> Launch:
    trips = rng.geometric(0.3, count(block)).astype(np.int32) - 1
    want = np.zeros_like(trips)
    for warp in warps(block):
        want[warp] = 100 * np.minimum.outer(trips[warp], trips[warp]).sum(1) + trips[warp].max()
    return in_blocks(dict(trips=trips, out=zeros(trips.size)), dict(out=want), block)


@case("warps", block=[*SHAPES, (1024,)])
def block_sum(rng: Rng, block: Shape) -> Launch:
    values = rng.integers(-999, 999, count(block), np.int32)
    want = dict(out=values.reshape(BLOCKS, -1).sum(1))
    return in_blocks(dict(values=values, out=zeros(BLOCKS)), want, block)
