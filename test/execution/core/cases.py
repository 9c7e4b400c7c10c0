"""The language, one feature or trap a case."""

import math as libm

import numpy as np

from casebook import Array, Launch, Outputs, Rng, blank, case, compare, zeros

f32, i32, u32 = np.float32, np.int32, np.uint32


@case(shape=[(100_003, None), (1000, 37), (1, None), (0, 64), (300_000, 4)])
def add(rng: Rng, shape: tuple[int, int | None]) -> Launch:
    n, block = shape
    a, b = rng.random((2, n), f32)
    return Launch(dict(a=a, b=b, sum=zeros(n, f32)), dict(sum=a + b), n or block, block)


@case(same=[False, True])
def overlap(rng: Rng, same: bool) -> Launch:
    x = rng.integers(0, 99, 500, i32)
    if same:
        return Launch({"in": "@out", "out": x}, dict(out=2 * x + 2), 500)
    return Launch({"in": x, "out": zeros(500)}, dict(out=2 * x + 1), 500)


@case()
def grid_stride(rng: Rng) -> Launch:
    data = rng.integers(0, 99, 5001, i32)
    return Launch(dict(data=data, step=-3), dict(data=data - 3 * np.arange(5001)), 192, 64)


@case()
def indices(rng: Rng) -> Launch:
    z, y, x = np.indices((4, 9, 10))
    want = dict(
        local=x % 5 + 100 * (y % 3) + 10000 * (z % 2),
        group=x // 5 + 100 * (y // 3) + 10000 * (z // 2),
    )
    return Launch(dict(local=zeros(360), group=zeros(360)), want, (10, 9, 4), (5, 3, 2))


@case()
def collatz(rng: Rng) -> Launch:
    def steps(n: int) -> int:
        count = 0
        while n != 1:
            n, count = 3 * n + 1 if n % 2 else n // 2, count + 1
        return count

    start = rng.integers(1, 2**36, 333, np.uint64)
    start[::9] = 1
    return Launch(
        dict(start=start, steps=zeros(333)),
        dict(steps=np.array([steps(int(n)) for n in start])),
        333,
    )


@case()
def control(rng: Rng) -> Launch:
    def walk(seed: int) -> int:
        total = 0
        for a in range(9):
            if (seed + a) % 4 == 0:
                continue
            for b in range(min(4, seed % 7)):
                kind = (seed + a * b) % 5
                if kind == 3 and total > 400:
                    return -total
                if kind != 2:
                    total += {0: 11, 1: 10, 3: 0, 4: 100}[kind] + a
            if total % 11 == 3:
                break
        return total

    seeds = rng.integers(0, 10_000, 1001, i32)
    return Launch(
        dict(seeds=seeds, out=zeros(1001)), dict(out=np.array([walk(int(s)) for s in seeds])), 1001
    )


@case()
def idle_lanes(rng: Rng) -> Launch:
    a, b, table = (
        rng.integers(-40, 90, 900, i32),
        rng.integers(-3, 4, 900, i32),
        rng.integers(-5, 9, 50, i32),
    )
    a[::7], a[3::11], b[::14] = -(2**31), 2_000_000_000, -1
    divides, safe = (b != 0) & (b != -1), np.where(b == 0, 1, b).astype(np.int64)
    out = np.where(divides, np.trunc(a / safe).astype(np.int64) + np.fmod(a, safe), 0)
    out += np.where((a >= 0) & (a < 50), np.maximum(table[np.clip(a, 0, 49)], 0), 0)
    return Launch(
        dict(a=a, b=b, table=table, far=2_000_000_000, out=zeros(900)), dict(out=out), 900
    )


@case()
def narrow(rng: Rng) -> Launch:
    a, b = rng.integers(0, 256, 1003, np.uint8), rng.integers(-128, 128, 1003, np.int8)
    x, y = a.astype(i32), b.astype(i32)
    mix = ((y >> 2) * 1500 + np.fmod(y, 5) + (~x >> 4)).astype(np.int16)
    args = dict(
        a=a, b=b, mean=zeros(1003, np.uint8), mix=zeros(1003, np.int16), less=zeros(1003, bool)
    )
    return Launch(
        args, dict(mean=(x + (x + 200) % 256) // 2, mix=mix, less=(y >= 0) & (y < x)), 1003
    )


@case()
def convert(rng: Rng) -> Launch:
    u, f = rng.integers(0, 2**32, 600, u32), rng.uniform(-4.2e9, 4.2e9, 600).astype(f32)
    u[:3], f[:3] = (0, 1, 2**32 - 1), (-0.99, 2.5, -2.5)
    counts = np.array([bin(v).count("1") + 64 * (32 - int(v).bit_length()) for v in u], i32)
    wide = (
        f.astype(np.int64)
        + u.view(i32)
        + (u.astype(np.uint64) ** 2 >> np.uint64(33)).astype(np.int64)
    )
    want: dict[str, Array] = dict(
        from_u=u.astype(f32),
        to_u=np.abs(f).astype(np.int64).astype(u32),
        wide=wide,
        bits=f.view(i32) ^ counts,
    )
    return Launch(dict(u=u, f=f, **blank(want)), want, 600)


@case()
def structs(rng: Rng) -> Launch:
    fields = [("tag", "u1"), ("count", "i8"), ("live", "?"), ("position", "f4", 3), ("level", "i2")]
    items = np.zeros(301, np.dtype(fields, align=True))
    for name, high in (("tag", 256), ("count", 2**40), ("live", 2), ("position", 50), ("level", 9)):
        items[name] = rng.integers(0, high, items[name].shape)
    want = items.copy()
    keep = want["live"] = items["live"] & (items["level"] >= 3)
    want["position"][keep, items["tag"][keep] % 3] += 0.5
    want["count"][keep] += items["level"][keep]
    rule = np.array([(0.5, 3)], np.dtype([("shift", "f4"), ("floor", "i2")], align=True))
    return Launch(dict(items=items, rule=rule), dict(items=want), 301)


@case()
def median(rng: Rng) -> Launch:
    x = rng.random(1234, f32)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, 3, "edge"), 7)
    return Launch({"in": x, "out": zeros(1234, f32)}, dict(out=np.median(windows, 1)), 1234)


@case()
def modern(rng: Rng) -> Launch:
    rows, weights = rng.integers(-20, 20, (250, 4)).astype(f32), np.array([0.5, 0.25, 2, 4])
    x = rows @ weights - np.minimum(rows, 0).sum(1)
    y = 1 + np.arange(4) @ weights + np.maximum(rows, 0).sum(1)
    return Launch(
        {"in": rows, "out": zeros(250, f32)},
        dict(out=np.maximum(x, y) + weights[np.arange(250) % 4]),
        250,
    )


@case()
def math(rng: Rng) -> Launch:
    x = rng.uniform(-9, 9, 500).astype(f32)
    x[:4] = 0.5, 2.5, -1.5, 0
    v, p = x.astype(float), (np.abs(x) + f32(0.125)).astype(float)
    out = [
        np.sin(v),
        np.cos(v),
        np.tan(v / 8),
        np.exp(v),
        np.log(p),
        p ** (v / 4),
        v**3,
        np.sqrt(p),
        p**-0.5,
    ]
    out += [np.tanh(v * 20), np.arctan2(v, 1 - p), [libm.erf(e) for e in v], np.floor(v)]
    out += [np.trunc(v + np.copysign(0.5, v)), np.fmod(v, 1.5), np.log2(p)]
    return Launch(dict(x=x, out=zeros(8000, f32)), dict(out=np.array(out)), 500, tolerance=2e-5)


@case()
def strict(rng: Rng) -> Launch:
    x = (rng.standard_normal((200, 64)) * 10.0 ** rng.integers(-3, 6, (200, 64))).astype(f32)
    total, lost = zeros(200, f32), zeros(200, f32)
    for column in x.T:
        term = column * f32(1.1) - lost
        lost, total = ((total + term) - total) - term, total + term
    return Launch(dict(x=x, out=zeros(200, f32)), dict(out=total), 200, flags=("--fp=strict",))


@case()
def precisions(rng: Rng) -> Launch:
    h, d = rng.uniform(1, 900, 300).astype(np.float16), rng.random(300)
    want = dict(d=np.sqrt(d) + 1e-12 * h.astype(float), back=h / 2)
    return Launch(dict(h=h, d=d, back=zeros(300, np.float16)), want, 300, tolerance=1e-14)


@case(block=[256, 21])
def scan(rng: Rng, block: int) -> Launch:
    x = rng.integers(-9, 99, 1000, i32)
    out = np.concatenate(
        [np.cumsum(part) - part for part in np.split(x, range(block, 1000, block))]
    )
    return Launch({"in": x, "out": zeros(1000)}, dict(out=out), 1000, block)


@case()
def bitonic(rng: Rng) -> Launch:
    keys = rng.integers(-999, 999, 500, i32)
    want = np.concatenate([np.sort(part) for part in np.split(keys, range(128, 500, 128))])
    return Launch(dict(keys=keys), dict(keys=want), 500, 128, shared_bytes=512)


@case()
def relax(rng: Rng) -> Launch:
    level = rng.integers(0, 200, (4, 64), i32)
    want = level.copy()
    want[::2] = np.minimum.accumulate(level[::2] - np.arange(64), 1) + np.arange(64)
    return Launch(dict(level=level), dict(level=want), 256)


@case()
def early_exit(rng: Rng) -> Launch:
    x, i = rng.integers(0, 999, 150, i32), np.arange(150)
    return Launch({"in": x, "out": zeros(150)}, dict(out=x[i // 64 * 64 + i % 64 // 2]), 150, 64)


@case()
def compact(rng: Rng) -> Launch:
    x = rng.integers(1, 10**6, 50_000, i32)
    kept = np.sort(x[x % 3 == 0])

    def verify(outputs: Outputs) -> None:
        compare("sorted out", np.sort(outputs("out")[: kept.size]), kept)

    args = {"in": x, "count": zeros(1), "out": zeros(50_000)}
    return Launch(args, dict(count=np.array([kept.size])), 50_000, verify=verify)


@case()
def atomics(rng: Rng) -> Launch:
    x = rng.integers(-500, 500, 3000, i32)
    u = x.view(u32)
    words = np.array([u.max(), np.bitwise_xor.reduce(u), np.multiply.reduce(u | 1, dtype=u32)])
    want = dict(ints=np.array([x.min(), x.max(), -x.sum()]), words=words, sum=np.array([x.sum()]))
    return Launch(
        {"in": x, "ints": zeros(3), "words": np.array([0, 0, 1], u32), "sum": zeros(1, f32)},
        want,
        3000,
    )


@case()
def warp(rng: Rng) -> Launch:
    x = rng.integers(-50, 50, (8, 32), i32)
    down = np.concatenate([x[:, 3:], x[:, 29:]], 1)  # a lane with no source keeps its own value
    votes = ((x > 0) << np.arange(32)).sum(1)
    want = dict(sum=x.sum(1).repeat(32), mirror=x[:, ::-1] + down, votes=votes.repeat(32))
    return Launch(
        {"in": x, "sum": zeros(256), "mirror": zeros(256), "votes": zeros(256, u32)}, want, 256, 128
    )


@case()
def rotate(rng: Rng) -> Launch:
    turns = np.maximum(0, (np.arange(90) + 4) // 7)
    out = (
        np.array([123, 231, 312])[turns % 3]
        + np.array([5000, 7000])[turns % 2]
        + 10000 * (2 + 7 * turns)
    )
    return Launch(
        dict(p=np.array([5000], i32), q=np.array([7000], i32), out=zeros(90)), dict(out=out), 90
    )


@case()
def nested_barriers(rng: Rng) -> Launch:
    want = dict(out=np.tile((np.arange(30) + 6) % 30 + 5, 3))
    return Launch(dict(out=zeros(90), outer=2, inner=3, extra="true"), want, (15, 3, 2), (5, 3, 2))


@case()
def not_a_number(rng: Rng) -> Launch:
    a, b = rng.choice(np.array([np.nan, -6, 4, np.inf, -np.inf], f32), (2, 100))
    out = np.stack(
        [np.fmin(a, b), np.fmax(a, b), np.where(b < a, b, a), (a != b) + 2 * ~(a >= b)], 1
    )
    args = dict(a=a, b=b, out=zeros(400, f32), peak=np.array([-500], f32))
    return Launch(args, dict(out=out, peak=np.array([-2.5])), 100, 64)


@case()
def tall(rng: Rng) -> Launch:
    y, x = np.indices((70_000, 2))
    return Launch(
        dict(out=zeros(140_000), height=70_000), dict(out=10 * y + x + 70_000), (2, 70_000), (2, 1)
    )


@case()
def pixels(rng: Rng) -> Launch:
    image, gain = rng.integers(0, 256, (501, 4), np.uint8), np.array([2, 0.5, 1.25, 0], f32)
    want = np.clip(image * gain - 20, 0, 255).astype(np.uint8)
    want[:, 3], want[::3] = image[:, 3], image[::3]
    return Launch(dict(image=image, gain=gain), dict(image=want), 501)
