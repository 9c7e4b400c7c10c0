"""The intrinsics of C#, against numpy."""

import numpy as np

from casebook import Launch, Rng, case, zeros

FLAGS = ("-w", "-DSTEP=0.25f * 2")


@case("threads")
def transpose(rng: Rng) -> Launch:
    x = rng.random((24, 24), np.float32)
    args = dict(input=x, output=np.zeros_like(x), n=24)
    return Launch(args, dict(output=x.T), (24, 24), flags=FLAGS)


@case("threads")
def block_sums(rng: Rng) -> Launch:
    x = rng.integers(-99, 99, 300, np.int32)
    want = np.pad(x, (0, 20)).reshape(5, 64).sum(1)
    flags = (*FLAGS, "-DLOCAL_IDS", "--thread-id=local")
    return Launch(dict(input=x, sums=zeros(5)), dict(sums=want), 300, 64, 256, flags)


@case("threads")
def reverse_tiles(rng: Rng) -> Launch:
    x = rng.integers(0, 999, (32, 4), np.int32)
    return Launch(dict(data=x), dict(data=x[:, ::-1]), 128, flags=FLAGS)


@case("threads")
def mirror(rng: Rng) -> Launch:
    x = rng.integers(0, 2**40, (3, 20))
    want = (x + 101 * np.arange(20))[:, ::-1]
    return Launch(dict(data=x), dict(data=want), 60, 20, 11 * 20, FLAGS)


@case("threads")
def warp_totals(rng: Rng) -> Launch:
    x = rng.integers(0, 2**32, 128, np.uint32)
    want = np.array([x.sum(dtype=np.uint32), x.max(), x.min(), 7], np.uint32)
    start = np.array([0, 0, 2**32 - 1, 0], np.uint32)
    return Launch(dict(input=x, totals=start), dict(totals=want), 128, 64, flags=FLAGS)


@case("threads")
def relay(rng: Rng) -> Launch:
    args = dict(flags=zeros(96), data=zeros(96), seen=zeros(96))
    return Launch(args, dict(seen=np.roll(3 * np.arange(96), -1)), 96, 96, flags=FLAGS)


@case("threads")
def größe(rng: Rng) -> Launch:
    bodies = np.zeros(50, np.dtype([("Kind", "u1"), ("Mass", "f4"), ("Alive", "?")], align=True))
    bodies["Kind"], bodies["Mass"] = rng.integers(0, 256, (2, 50))
    bodies["Alive"] = rng.random(50) < 0.5
    want = bodies.copy()
    want["Mass"] *= np.where(bodies["Alive"], 1.5 + bodies["Kind"], 1)
    return Launch(dict(bodies=bodies, gain=3), dict(bodies=want), 50, flags=FLAGS)
