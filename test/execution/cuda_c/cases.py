"""CUDA C: its kinds of variable, its warps and its intrinsics, beside host code."""

import math

import numpy as np

from casebook import Launch, Rng, blank, case, zeros

f32, i32, i64, u32 = np.float32, np.int32, np.int64, np.uint32


@case("program.cu")
def shared_variables(rng: Rng) -> Launch:
    x = rng.integers(-99, 99, (3, 40), i32)
    out = np.roll(x, -1, 1) + 110 * x[:, ::-1] + (x > 0).sum(1, i32, keepdims=True)
    return Launch({"in": x, "out": zeros(120)}, dict(out=out), 120, 40, shared_bytes=320)


@case("program.cu")
def device_variables(rng: Rng) -> Launch:
    x = rng.integers(-9, 9, 65).astype(f32)
    out = 2 * (3 * x[:-1] + 5 * x[1:] - 4) + 7 * (np.arange(64) % 4) ** 2
    expect = dict(out=out.astype(f32), visits=np.array([64 % 7], u32))
    args = {"in": x, "taps": np.array([3, 0, 5], f32), "bias": -4, "replaced": 7}
    return Launch(args | blank(expect), expect, 64, 32)


@case("program.cu")
def pointers_in_structs(rng: Rng) -> Launch:
    nodes = np.zeros(9, [("unused", np.uint64), ("weight", i32)])
    nodes["unused"], nodes["weight"] = rng.integers(0, 2**62, 9), rng.integers(-9, 9, 9)
    cells = rng.integers(-9, 9, (9, 5)).astype(f32)
    expect = dict(copies=nodes, out=(cells[:, 0] * nodes["weight"]).astype(f32))
    args = dict(m=np.array([5], [("width", i32)]), m_cells=cells, nodes=nodes)
    return Launch(args | blank(expect), expect, 9, 9)


@case("program.cu", step=[1, 100])
def launched(rng: Rng, step: int) -> Launch:
    x = rng.integers(-9, 9, 32).astype(f32)
    instance = f"launched<{step}, float, Twice>"
    return Launch(dict(data=x), dict(data=2 * x + step), 32, 32, kernel=instance)


@case("warps.cu")
def lockstep_sum(rng: Rng) -> Launch:
    x = rng.integers(-999, 999, (5, 64), i32)
    return Launch({"in": x, "out": zeros(5)}, dict(out=x.sum(1, i32)), x.size, 64)


@case("warps.cu")
def lockstep_scan(rng: Rng) -> Launch:
    x = rng.integers(-999, 999, (6, 32), i32)
    sums = x.cumsum(1, i32)[:, np.arange(32) ^ 1]
    return Launch(dict(data=x), dict(data=sums), x.size, 96, shared_bytes=384)


@case("warps.cu")
def shuffles(rng: Rng) -> Launch:
    x, t = rng.integers(0, 999, 64, i32), np.arange(64)
    sources = [
        t // 8 * 8 + 3,
        np.where(t % 16 >= 3, t - 3, t),
        np.where(t % 4 < 2, t + 2, t),
        t & ~8,
    ]
    warps, weights = x.reshape(2, 32).repeat(32, 0), 1 << np.arange(32)
    votes = [warps % 2 @ weights, (warps % 3 == x[:, None] % 3) @ weights, warps.sum(1)]
    expect = dict(out=x[np.stack(sources, 1)], votes=np.stack(votes, 1).astype(u32))
    return Launch({"in": x} | blank(expect), expect, 64, 64)


@case("warps.cu")
def groups(rng: Rng) -> Launch:
    x = rng.integers(-999, 999, (8, 8), i32)
    columns = [x.sum(), x.sum(1, keepdims=True), x.max(1, keepdims=True), x.cumsum(1) - x]
    out = np.stack(np.broadcast_arrays(*columns), -1).astype(i32)
    return Launch({"in": x, "out": zeros(256)}, dict(out=out), (16, 4), (16, 4))


@case("intrinsics.cu")
def bits(rng: Rng) -> Launch:
    pairs = (rng.integers(-(2**31), 2**31, (60, 2)) >> rng.integers(0, 32, (60, 2))).astype(i32)

    def row(x: int, y: int) -> list[int]:
        low, high = x % 2**32, y % 2**32
        both = (high << 32 | low).to_bytes(8, "little")
        signed = np.frombuffer(both, np.int8).astype(i64)
        return [
            ((x + 2**23) % 2**24 - 2**23) * ((y + 2**23) % 2**24 - 2**23),
            x * y >> 32,
            32 - low.bit_length() + (y & -y).bit_length(),
            int.from_bytes(bytes(both[at] for at in (2, 7, 0, 5)), "little"),
            abs(x - y) + 1,
            high << 4 | low >> 28,
            int(signed[:4] @ signed[4:]) + 5,
            min(low, high),
        ]

    out = np.array([row(*pair) for pair in pairs.tolist()]).astype(i32)
    return Launch({"in": pairs, "out": zeros(480)}, dict(out=out), 60, 60)


@case("intrinsics.cu")
def reals(rng: Rng) -> Launch:
    def row(index: int, x: float) -> list[float]:
        return [
            x,
            math.erfc(-3 * x / math.sqrt(2)) / 2,
            min(max(2 * x, 0), 1) + x / 4,
            math.floor(10 * x) + min(max(x * 1e12, 0), 2**32) / 2**32,
            math.exp(x) / math.sqrt(x + 2),
            2 ** (index % 20),
            math.gamma(x + 2) + math.remainder(x, 0.25),
            float(np.float16(x) + np.float16(1)),
        ]

    x = np.append(rng.uniform(-1, 1, 47), [0.999999, -1e-3, 0.011]).astype(f32)
    out = np.array([row(*pair) for pair in enumerate(x.tolist())], f32)
    return Launch({"in": x, "out": zeros(400, f32)}, dict(out=out), 50, 50, tolerance=2e-6)


@case("intrinsics.cu")
def unfused(rng: Rng) -> Launch:
    x = rng.uniform(0.99, 1.01, 32).astype(f32)
    return Launch({"in": x, "out": zeros(32, f32)}, dict(out=x * x - 1), 32, 32)
