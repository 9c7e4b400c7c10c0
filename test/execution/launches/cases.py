"""Which threads a launch runs: those asked for, rounded up to whole blocks where there are any."""

import numpy as np

from casebook import Array, Launch, Rng, case, zeros

Shape = tuple[int, ...]
THREADS = [(1,), (333,), (70, 3), (1, 90), (19, 5, 6)]
DEFAULT_BLOCKS = {1: (256,), 2: (16, 16), 3: (8, 8, 4)}


def three(extent: Shape) -> Array:
    return np.array([*extent, 1, 1][:3])


def marking(threads: Shape, given: Shape | None, block: Shape, observed: bool = False) -> Launch:
    """`out` is one cell larger along each axis than the threads that should run in `block`s."""
    width, height, depth = -(-three(threads) // three(block)) * three(block)
    want = zeros((depth + 1, height + 1, width + 1))
    in_block = np.indices((depth, height, width)).T % three(block)[::-1]
    want[:depth, :height, :width] = 1 + observed * (in_block @ [1_000_000, 1000, 1]).T
    args = dict(out=zeros(want.shape), width=width + 1, height=height + 1)
    return Launch(args, dict(out=want), threads, given)


@case("launches", threads=THREADS, block=[None, (5,), (4, 3, 2)])
def unobserved_block(rng: Rng, threads: Shape, block: Shape | None) -> Launch:
    return marking(threads, block, block or (1,))


@case("launches", threads=THREADS, block=[None, (100,), (4, 3, 2)])
def observed_block(rng: Rng, threads: Shape, block: Shape | None) -> Launch:
    return marking(threads, block, block or DEFAULT_BLOCKS[len(threads)], observed=True)


@case("launches", threads=THREADS)
def declared_block(rng: Rng, threads: Shape) -> Launch:
    return marking(threads, None, (6, 3))
