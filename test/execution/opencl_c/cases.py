"""OpenCL C: its C rules, address spaces, vectors and built-in functions."""

import math

import numpy as np

from casebook import Array, Launch, Rng, blank, case, zeros

f32, i32, i64 = np.float32, np.int32, np.int64


def launch(args: dict[str, Array], count: int, tolerance: float = 0, **expect: Array) -> Launch:
    return Launch({**blank(expect), **args}, expect, count, tolerance=tolerance)


@case("rules.cl")
def c_rules(rng: Rng) -> Launch:
    x = np.append(rng.integers(-600, 600, 69), 0).astype(i32)
    remainder = np.fmod(x, 3)
    out = [
        (x > 0) + 1 + (x % 2 != 0),
        x * 40 % 256 + 3,
        4 * np.maximum(x, 5) + np.minimum(x, 0),
        1 << (x & 31),
        np.array([2, 3, 5, 7])[x & 3] + np.clip(x, -3, 40) + np.resize([2, 30], x.size),
        np.where(remainder == 2, 0, np.minimum(x, 5)),
        np.where(remainder == 2, 0, 7),
        x >> 8 & 255,
    ]
    return launch({"in": x}, x.size, out=np.stack(out, 1).astype(i32))


@case("rules.cl")
def bodies(rng: Rng) -> Launch:
    pair = np.dtype([("low", i32), ("high", i32)])
    body = np.dtype([("place", f32, 4), ("tag", np.uint8), ("range", pair)])
    before, shift = np.zeros(21, body), np.zeros(1, body)
    for array in before, shift:
        array["place"] = rng.integers(-9, 9, (array.size, 4))
        array["tag"] = rng.integers(0, 256, array.size)
    after = before.copy()
    after["place"][:, :3] = before["place"][:, :3] * [2, 3, 4] + shift["place"][0, :0:-1]
    after["range"]["high"] = before["tag"].astype(i32) + shift["tag"]
    return Launch(dict(all=before, shift=shift, scale="2,3,4,0"), dict(all=after), 21)


@case("rules.cl", axis=[0, 1, 5])
def work_items(rng: Rng, axis: int) -> Launch:
    """With no block given, the launch of 18 by 7 gets one that divides it: 9 by 7."""
    y, x = np.indices((7, 18))
    index, size, group = {0: (x, 18, 9), 1: (y, 7, 7)}.get(axis, (0 * x, 1, 1))
    columns = [2, index, index % group, index // group, size, group, size // group, 0]
    out = np.stack(np.broadcast_arrays(*columns), -1).astype(i32)
    return Launch(dict(out=np.zeros_like(out), axis=axis), dict(out=out), (18, 7))


@case("rules.cl", block=[5, 64])
def local_arrays(rng: Rng, block: int) -> Launch:
    x = rng.integers(0, 1000, (3, block), i32)
    mirror = x[:, ::-1]
    out = mirror % 256 + 993 * mirror + x[:, :1]
    local = f"local:{block}"
    args = {"in": x, "bytes": local, "words": local, "out": zeros(x.size)}
    return Launch(args, dict(out=out), x.size, block)


@case("rules.cl")
def nested_locals(rng: Rng) -> Launch:
    before = rng.integers(0, 9, (3, 16), i32)
    x = before + (np.arange(16) == 0)
    after = np.roll(x, -1, 1) + 10 * x[:, ::-1] + 100 * x[:, :1]
    return Launch(dict(data=before), dict(data=after), 48, 16)


@case("rules.cl")
def group_copy(rng: Rng) -> Launch:
    x = rng.random((120, 2), f32)
    return launch({"in": x}, 24, out=x[::2].copy())


@case("rules.cl")
def atomics(rng: Rng) -> Launch:
    x = rng.integers(-1000, 1000, 300, i32)
    totals = np.array([x.sum(), x.min(), np.bitwise_xor.reduce(x), -300, 9, 300], i32)
    return launch({"in": x}, 300, totals=totals, highest=x.view(np.uint32).max(keepdims=True))


@case("vectors.cl")
def swizzles(rng: Rng) -> Launch:
    before = rng.integers(-99, 99, (19, 8), i32)
    v = before.copy()
    v[:, [3, 0]] = v[:, [7, 3]]
    v[:, 1::2] += v[:, [6, 4, 2, 0]]
    v[:, 2] += 1
    v[:, 6:] = np.stack([v[:, 4], v[:, 7] + 1], 1)
    return Launch(dict(all=before), dict(all=v), 19)


@case("vectors.cl")
def operators(rng: Rng) -> Launch:
    x, y = (rng.integers(-128, 128, (2, 90, 4)) * (rng.random((2, 90, 4)) < 0.8)).astype(np.int8)
    out = [
        x.astype(i32) * y + 3,
        -1 * (x < y),
        -1 * ((x == 0) | (y != 0)),
        np.where(x < 0, y, 1),
        x >> (y & 7),
        np.where(x ^ y < 0, y, x),
        np.take_along_axis(np.hstack([x, y]), y & 7, 1),
        np.stack([(x < 0).any(1), (x < 0).all(1), x[:, 2], x[:, 3]], 1),
    ]
    return launch(dict(a=x, b=y), 90, out=np.stack(out, 1).astype(np.int8))


@case("vectors.cl")
def integers(rng: Rng) -> Launch:
    least, most = -(2**31), 2**31 - 1
    x, y = rng.integers(least, most, (2, 70, 2), i64)
    x[:2], y[:2] = [[least, most], [least, 0]], [[least, most], [most, least]]
    bits, turn = x % 2**32, y % 32
    out = [
        np.clip(x + y, least, most),
        np.clip(x - y, least, most),
        x * y >> 32,
        np.clip(x * (y >> 30) + y, least, most),
        (x + y) >> 1,
        abs(x - y),
        bits << turn | bits >> (32 - turn),
        np.clip(x, -5, 1000) + sum(y >> bit & 1 for bit in range(32)),
        x << 16 | y & 0xFFFF,
        x & ~0xFF00 | y & 0xFF00,
    ]
    return launch(dict(a=x.astype(i32), b=y.astype(i32)), 70, out=np.stack(out, 1).astype(i32))


def round_down(exact: Array, dtype: type) -> Array:
    nearest: Array = exact.astype(dtype)
    return np.where(nearest > exact, np.nextafter(nearest, dtype(-np.inf)), nearest)


@case("vectors.cl")
def conversions(rng: Rng) -> Launch:
    edges = [0.5, 1.5, -2.5, 254.2, 3e9, -3e9, np.inf, np.nan]
    x = np.append(rng.normal(0, 200, 42), edges).astype(f32)
    n = np.append(rng.integers(-(2**31), 2**31, 46), [2**31 - 1, -(2**31), 0, -7]).astype(i32)
    real, exact = np.nan_to_num(x.astype(float)), n.astype(float)
    rounded = [
        np.clip(np.trunc(real), -(2**31), 2**31 - 1),
        np.clip(np.rint(real), -(2**31), 2**31 - 1),
        np.clip(np.ceil(real), 0, 255),
        np.clip(n, -32768, 32767),
    ]
    down, up = round_down(exact, f32), -round_down(-exact, f32)
    return launch(
        dict(reals=x, wholes=n),
        50,
        rounded=np.stack(rounded, 1).astype(i32),
        directed=np.stack([np.where(n < 0, up, down), up, down], 1),
        halves=round_down(n.astype(f32) / f32(2**19), np.float16),
    )


@case("vectors.cl")
def geometry(rng: Rng) -> Launch:
    p, q = rng.normal(size=(2, 33, 3)).astype(f32)
    norms = [np.linalg.norm(v, axis=1, keepdims=True) for v in (p, p - q, q)]
    out = np.hstack([np.cross(p, q), p / norms[0], *norms[1:]])
    return launch(dict(a=p, b=q), 33, 2e-6, out=out)


@case("vectors.cl")
def library(rng: Rng) -> Launch:
    def row(x: float) -> list[float]:
        rest, part = math.remainder(x, 0.75), math.modf(x)[0]
        share = min(max((x + 2) / 5, 0), 1)
        return [
            *(math.sin(math.pi * x), math.cos(math.pi * x), math.gamma(x), math.lgamma(x)),
            *(rest, x % 1, np.cbrt(x), x**-3, round((x - rest) / 0.75), math.floor(x)),
            *(part, -part, -math.trunc(x), math.frexp(x)[1] - 1),
            *(share * share * (3 - 2 * share), -1 if x < 0 else 0),
        ]

    x = rng.uniform(-20, 30, 100).astype(f32)
    return launch({"in": x}, 100, 4e-6, out=np.array([row(float(one)) for one in x], f32))
