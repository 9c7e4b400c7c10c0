"""Barriers in every kind of control flow. Arrays here have a row for each block."""

import math

import numpy as np

from casebook import Array, Extent, Launch, Rng, case, zeros

BLOCKS = 7
SHAPES = [(64,), (1,), (37,), (1024,), (16, 4), (5, 7), (3, 5, 2)]
Shape = tuple[int, ...]


def ranks(block: Shape) -> Array:
    return np.arange(BLOCKS * math.prod(block), dtype=np.int32).reshape(BLOCKS, -1)


def threads(block: Shape) -> Extent:
    return (BLOCKS * block[0], *block[1:])


def neighbours(values: Array, distance: int = 1) -> Array:
    return np.roll(values, -distance, -1)


def random_like(rng: Rng, block: Shape, end: int) -> Array:
    return rng.integers(0, end, ranks(block).shape, np.int32)


def dying_threads(rng: Rng, block: Shape) -> Launch:
    value, lives = ranks(block), random_like(rng, block, 8)
    lives[1], lives[2] = 0, 3  # whole blocks end together, too
    out = np.zeros_like(value)
    for turn in range(6):
        alive = lives > turn
        value = value + alive * neighbours(np.where(alive, value, -value))
        out = np.where(alive, value, out)
    return Launch(dict(lives=lives, out=zeros(out.shape)), dict(out=out), threads(block), block)


@case("barriers", block=SHAPES)
def return_mid_loop(rng: Rng, block: Shape) -> Launch:
    return dying_threads(rng, block)


@case("barriers", block=SHAPES)
def leave_loop_early(rng: Rng, block: Shape) -> Launch:
    return dying_threads(rng, block)


@case("barriers", block=SHAPES)
def helper_after_return(rng: Rng, block: Shape) -> Launch:
    value, stays = ranks(block), random_like(rng, block, 4) > 0
    for k in range(3):
        value[k + 1 :] = neighbours(np.where(stays, value, 7))[k + 1 :] + 1
    value[3:] *= -1
    args = dict(stays=stays, out=zeros(value.shape))
    return Launch(args, dict(out=value * stays), threads(block), block)


@case("barriers", block=SHAPES)
def uniform_at_run_time(rng: Rng, block: Shape) -> Launch:
    def reference(value: Array, mode: int) -> Array:
        value = neighbours(value) + 1 if mode % 2 else neighbours(2 * value, 2)
        for k in range(min(mode, 10 - mode)):
            value = value if k == 1 else neighbours(value + k)
        return [neighbours(value) + 1000, value + 1000, -neighbours(value)][mode % 3]

    want = np.array([reference(row, mode) for mode, row in enumerate(ranks(block))])
    args = dict(modes=ranks(block) // math.prod(block), out=zeros(want.shape))
    return Launch(args, dict(out=want), threads(block), block)


@case("barriers", block=SHAPES, rounds=[0, 4])
def live_across(rng: Rng, block: Shape, rounds: int) -> Launch:
    keys = random_like(rng, block, 9999)
    want, odd = keys % 100, keys % 2
    for turn in range(1, rounds + 1):
        passed = neighbours(keys, turn)
        want = want + turn * ((passed % 5 == keys % 5) + 100 * (passed % 5 == 2)) + 2 * passed
        odd ^= passed % 3 == 0
    args = dict(keys=keys, out=zeros(keys.shape), rounds=rounds)
    return Launch(args, dict(out=want + odd), threads(block), block)


@case("barriers", block=SHAPES)
def through_a_span(rng: Rng, block: Shape) -> Launch:
    data = random_like(rng, block, 9999)
    middle = 3 * data + neighbours(data)
    want = neighbours(middle - data) + middle[:, :1]
    return Launch(dict(data=data), dict(data=want), threads(block), block)


@case("barriers", block=SHAPES)
def several_arrays(rng: Rng, block: Shape) -> Launch:
    keys = random_like(rng, block, 9999)
    want = neighbours(keys % 256 + keys % 100 + keys) + keys[:, ::-1]
    args = dict(keys=keys, out=zeros(keys.shape))
    return Launch(args, dict(out=want), threads(block), block, 8 * math.prod(block))


@case("barriers", block=[(16, 16), (32, 8), (7, 3), (1, 9)])
def transpose(rng: Rng, block: Shape) -> Launch:
    image = rng.random((45, 71), np.float32)
    args = {"in": image, "out": zeros(image.size, np.float32), "width": 71, "height": 45}
    return Launch(args, dict(out=image.T), (71, 45), block, 4 * math.prod(block))


@case("barriers", block=[(256,), (37,)])
def pointer_to_local(rng: Rng, block: Shape) -> Launch:
    keys = random_like(rng, block, 9999)
    want = np.where(keys % 2, -keys, keys)
    return Launch(dict(keys=keys, out=zeros(keys.shape)), dict(out=want), threads(block), block)


@case("barriers", block=[(256,), (37,)])
def barrier_on_each_side(rng: Rng, block: Shape) -> Launch:
    keys = random_like(rng, block, 9999)
    want = neighbours(np.where(keys % 2, -keys, keys)) * (1 + keys % 2)
    return Launch(dict(keys=keys, out=zeros(keys.shape)), dict(out=want), threads(block), block)
