"""Addresses: strides and their tails, indices that wrap, and local arrays."""

from typing import Any

import numpy as np

from casebook import Launch, Rng, case, zeros

i32 = np.int32
LENGTHS = [1, 15, 64, 1001]


@case("strides", stride=[1, 2, 3, 4, 7], n=[1, 64, 333])
def constant_stride(rng: Rng, stride: int, n: int) -> Launch:
    args: dict[str, Any] = dict(stride=stride, n=n)
    want = {}
    for dtype in ("u1", "i2", "f4", "f8"):
        source, target = rng.integers(0, 200, (2, stride * (n - 1) + 1)).astype(dtype)
        args |= {f"in_{dtype}": source, f"out_{dtype}": target.copy()}
        target[::stride] = source[::stride] + 1
        want[f"out_{dtype}"] = target
    return Launch(args, want, n)


@case("strides", stride=[-3, -1, 0, 1, 2, 1000])
def run_time_stride(rng: Rng, stride: int) -> Launch:
    at = stride * np.arange(131)
    at -= at.min()
    x = rng.integers(0, 9999, at.max() + 1, i32)
    return Launch({"in": x, "out": zeros(131), "first": at[0], "stride": stride}, dict(out=x[at]))


@case("strides", n=LENGTHS)
def backwards(rng: Rng, n: int) -> Launch:
    x = rng.integers(0, 9999, n, i32)
    want = dict(out=x[::-1] + 2 * x, pairs=np.stack([np.arange(n), x], 1)[::-1] % 256)
    return Launch({"in": x, "out": zeros(n), "pairs": zeros(2 * n, np.uint8)}, want, n + 40)


@case("strides", n=LENGTHS)
def interleaved(rng: Rng, n: int) -> Launch:
    triples = rng.integers(0, 9999, (n, 3), i32)
    a, _, c = triples.T
    want = np.stack([a + 1 + c, a + 1, np.where(a % 2, a + 1 + c, c)], 1)
    return Launch(dict(triples=triples, view="@triples"), dict(triples=want), n)


@case("strides", n=LENGTHS)
def some_fields(rng: Rng, n: int) -> Launch:
    fields = dict(flags="u1", level="i2", weight="f4", total="f8", colour="3u1")
    records = np.zeros(n, np.dtype(list(fields.items()), align=True))
    for name in fields:
        records[name] = rng.integers(0, 256, records[name].shape)
    want, odd = records.copy(), records["flags"] % 2 == 1
    want["total"] += records["level"]
    want["colour"][odd, 2] = records["colour"][odd, 0]
    args = dict(records=records, copies=np.zeros_like(records))
    return Launch(args, dict(records=want, copies=records[::-1]), n)


@case("strides", n=[15, 200_001])
def shared_records(rng: Rng, n: int) -> Launch:
    i = np.arange(n)
    return Launch(dict(triples=zeros(3 * n)), dict(triples=np.stack([i, -i[::-1], 2 * i], 1)), n)


@case("indices")
def wrapping(rng: Rng) -> Launch:
    table, i = rng.integers(0, 2**30, 700, i32), np.arange(600)
    guarded = [np.where((at >= 0) & (at < n), at, -1) for at, n in ((i - 7, 100), (i - 3, 500))]
    indices = [(i + 201) % 256, (i + 133) % 256, *guarded, i + 2, i + 9, (i + 3) % 50]
    indices += [(i + 3) % 32, i // 3, i ^ 5, i | 1, (i - 11) % 2**32 >> 23]
    want = np.append(table, -1)[np.stack(indices, 1)]
    args = dict(table=table, out=zeros(want.shape), back=2**32 - 7, far=2**40 + 9)
    return Launch(args, dict(out=want), 600)


@case("indices", hole=[-5, 0, 70, 127])
def guards(rng: Rng, hole: int) -> Launch:
    i = np.arange(300)
    taken = [i != hole, (i < hole) | (i > hole + 2), (i < 69) | (i > 72), i % 16 < 8, i < hole]
    want = 10 ** np.arange(5) @ np.array(taken)
    return Launch(dict(out=zeros(300), hole=hole, shift=2**32 - 69), dict(out=want))


@case("indices", shape=[(1, 1), (3, 2), (2, 17), (5, 64), (9, 203)], radius=[0, 2, 20])
def clamped_stencil(rng: Rng, shape: tuple[int, int], radius: int) -> Launch:
    height, width = shape
    image, (y, x) = rng.integers(0, 999, shape, i32), np.indices(shape)
    want = image[y, np.maximum(x - 2, 0)] + 2 * image[y, np.minimum(x + 2, width - 1)]
    want += 3 * np.roll(image, 1, 1)
    for dy in range(-1, 2):
        for dx in range(-radius, radius + 1):
            want += (dx + 3 * dy) * image[(y + dy).clip(0, height - 1), (x + dx).clip(0, width - 1)]
    args = dict(image=image, out=zeros(shape), width=width, height=height, radius=radius)
    return Launch(args, dict(out=want), (width, height))


@case("indices")
def chosen_root(rng: Rng) -> Launch:
    keys = rng.integers(0, 5, 301, i32)
    want = dict(left=11 + np.array([100, 0, 100, 200, 300])[keys], right=100 * (keys == 1))
    return Launch(dict(keys=keys, left=zeros(301), right=zeros(301)), want, 301, 64)


@case("locals")
def count_digits(rng: Rng) -> Launch:
    numbers = rng.integers(1, 2**64, 301, np.uint64) >> rng.integers(0, 50, 301, np.uint64)
    want = np.array([[str(number).count(digit) for digit in "0123456789"] for number in numbers])
    return Launch(dict(numbers=numbers, out=zeros(want.shape)), dict(out=want), 301)


@case("locals")
def mixed_structs(rng: Rng) -> Launch:
    keys = rng.integers(0, 9999, 301, i32)
    want = zeros(301)
    for i, key in enumerate(keys):
        # tag, twice the weight, parts, used
        entries = np.array([[(key + k) % 256, k, k, -key, 9, 0] for k in range(4)])
        entries[key % 4, [2 + key % 3, 5]] = 77, 1
        entries[key // 4 % 4] = entries[key // 16 % 4]
        want[i] = np.array([27, 9, 3, 1]) @ entries @ np.array([1, 1, 0, 1, 1, 1000])
    return Launch(dict(keys=keys, out=zeros(301)), dict(out=want))


@case("locals")
def bytes_of_words(rng: Rng) -> Launch:
    numbers, i = rng.integers(0, 2**64, 301, np.uint64), np.arange(301)
    words = np.stack([numbers, ~numbers], 1)
    words.view("u1")[i, i % 16] = 0
    want = words.view("u1")[i, numbers % 16].astype(i32) + words.view("u2")[:, 7]
    return Launch(dict(numbers=numbers, out=zeros(301)), dict(out=want))


@case("locals")
def large_array(rng: Rng) -> Launch:
    keys, sums = rng.integers(0, 10_000, 301, i32), np.arange(10_000).cumsum()
    return Launch(dict(keys=keys, out=zeros(301)), dict(out=sums[keys] - sums[keys // 2]))


@case("locals")
def any_root(rng: Rng) -> Launch:
    x = rng.integers(0, 99, 4, i32)

    def expected(i: int) -> int:
        shared = 1000 + i // 64 * 64 + np.arange(4)
        roots = [(11, 12, 13, 14), (109, 108, 107, 106), (i, -i, 2 * i, 5), shared, x]
        return int(np.array(roots)[i % 5, i % 4])

    want = np.array([expected(i) for i in range(128)])
    return Launch(dict(given="11,12,13,14", x=x, out=zeros(128)), dict(out=want))


@case("strides", in_place=[False, True])
def rotate_fields(rng: Rng, in_place: bool) -> Launch:
    x = rng.integers(0, 9999, (333, 3), i32)
    if in_place:
        want = x[:, 2:] + np.array([1, 2, 3], i32)
        return Launch({"in": "@out", "out": x, "n": 333}, dict(out=want), 333)
    return Launch({"in": x, "out": 0 * x, "n": 333}, dict(out=np.roll(x, 1, 1) + 1), 333)


@case("strides")
def store_on_each_side(rng: Rng) -> Launch:
    x, pairs = rng.integers(0, 9999, 333, i32), rng.integers(0, 9999, (333, 2), i32)
    want = np.array(
        [
            [(1, 1 + v), (2, 3), (5, 4), (old, 6)][v % 4]
            for v, (_, old) in zip(x, pairs, strict=True)
        ],
        i32,
    )
    return Launch({"in": x, "pairs": pairs}, dict(pairs=want), 333)


@case("indices", start=[0, -2000, 2**31 - 2000], width=[3, 257, -257])
def rows_and_columns(rng: Rng, start: int, width: int) -> Launch:
    i = np.arange(999)
    at, wrapped = start + 2 * i, (start + 1500 + i) % 2**32
    x = np.fmod(at, width)
    inner = np.where((x > 0) & (x < width - 1), x, -1)
    want = np.stack([(at - x) // width, inner, wrapped // (width % 2**32), wrapped % 1000])
    args = dict(out=zeros(want.shape), start=start, width=width, n=999)
    return Launch(args, dict(out=want.astype(i32)), 999)


@case("bytes")
def narrow_arithmetic(rng: Rng) -> Launch:
    a, b = np.mgrid[0:256:15, -128:128:3].reshape(2, -1)
    h = rng.integers(-(2**15), 2**15, a.size)
    h[::3] = rng.choice([-(2**15), 2**15 - 1], h[::3].size)
    want = [(a * 257) >> 1, (a * 258) >> 1, (a * b) >> 3, (a * b * 2) >> 2]
    want += [np.fix((a * 200 - 9) / 7), (a * 200 + 9) // 7, np.fmod(a * b, 11), np.abs(h) >> 1]
    want += [np.minimum(a * 256, h) >> 4, np.maximum(a * 128, h) >> 4]
    want += [np.where(b < 0, a << 8, b) >> 5, (h + b) >> 1, (a << (b & 15)) >> 9, h >> (a & 31)]
    out = np.array([*want, b % 2**32 >> 9], np.int64).astype(np.int16)
    args = {"in": a.astype("u1"), "with": b.astype("i1"), "halves": h.astype("i2"), "out": 0 * out}
    return Launch(args, dict(out=out), a.size)


@case("bytes", share=[0.02, 0.5, 1.0])
def some_bytes(rng: Rng, share: float) -> Launch:
    keep = (rng.random(8300) < share).astype("u1")
    keep[8192 - 7 :] = 0
    x, out = rng.integers(0, 256, (2, 8192 - 7), np.uint8)
    triples = rng.integers(0, 9999, (x.size, 3), np.int16)
    want = dict(out=np.where(keep[: x.size], x, out), triples=triples + keep[: x.size, None])
    return Launch({"keep": keep, "in": x, "out": out, "triples": triples}, want, keep.size)


@case("bytes")
def one_byte_of_some(rng: Rng) -> Launch:
    keep, out = rng.integers(0, 2, (2, 3000), np.uint8)
    records = rng.integers(0, 256, (keep.size, 8), np.uint8)
    want = dict(out=np.where(keep, records[:, 4], out))
    return Launch(dict(keep=keep, records=records, out=out), want, keep.size)
