"""A fused kernel gives what its kernels would, launched in turn."""

import numpy as np

from casebook import Launch, Rng, blank, case

i32 = np.int32


@case("kernels", n=[1000, 1003])
def chain(rng: Rng, n: int) -> Launch:
    x, stale, out = rng.integers(-999, 999, (3, 1003), i32)
    shifted = np.concatenate([x[:n] * 7 + 7, stale[n:]])
    args = {"in": x, "scaled": 0 * x, "by": 7, "shifted": stale, "n": n, "out": out}
    return Launch(args, dict(scaled=x * 7, shifted=shifted, out=out ^ shifted), x.size)


@case("kernels", by_flag=[False, True])
def chain_in_registers(rng: Rng, by_flag: bool) -> Launch:
    x, out = rng.integers(-999, 999, (2, 1003), i32)
    args = {"in": x, "scaled_size": 900, "by": 7, "n": 1000, "out": out}
    # An element of a temporary that nothing has written is zero.
    shifted = np.concatenate([x[:900] * 7 + 7, np.full(100, 7), np.zeros(3)]).astype(i32)
    launch = Launch(args, dict(out=out ^ shifted), x.size)
    if by_flag:
        launch.flags = "--fuse=all=scale,shift,fold", "--temporary=scaled,shifted"
        launch.kernel = "all"
    return launch


@case("kernels")
def edges(rng: Rng) -> Launch:
    image = rng.integers(0, 256, (21, 45), i32)
    slopes = [np.diff(image, axis=axis, prepend=0) for axis in (0, 1)]
    want = dict(out=np.abs(slopes).sum(0).astype(i32))
    size = np.array((45, 21), [("width", i32), ("height", i32)])
    return Launch({"in": image, "size": size} | blank(want), want, (45, 21))


@case("kernels")
def norm(rng: Rng) -> Launch:
    x = rng.integers(-99, 99, 1000, i32)
    want = dict(total=np.array([x @ x]))
    return Launch({"in": x, "n": x.size} | blank(want), want, x.size)


@case("loops", m=[0, 700, 1003, 1100], in_registers=[False, True])
def strided(rng: Rng, m: int, in_registers: bool) -> Launch:
    n = 1003
    x = rng.integers(-999, 999, n, i32)
    scaled = np.concatenate([7 * x, np.zeros(100, i32)])
    pairs = np.zeros((scaled.size, 2), i32)
    pairs[:m] = np.stack([scaled[:m] + 1, scaled[:m] ^ np.arange(m)], 1)
    want = dict(total=np.array([(pairs[:n] @ [1, -3]).sum()], i32))
    if not in_registers:
        want |= dict(scaled=scaled, pairs=pairs.ravel())
    zeros = {name: 0 * array for name, array in want.items()}
    launch = Launch({"in": x, "n": n, "m": m} | zeros, want, 256)
    launch.kernel = "strided_in_registers" if in_registers else "strided"
    return launch


@case("loops", width=[1, 37])
def fewer_passes(rng: Rng, width: int) -> Launch:
    data, out = rng.integers(-999, 999, (2, 45, width), i32)
    changed = data * 3 + np.arange(width, dtype=i32)
    want = np.hstack([changed[:, 1:], out[:, -1:]]) - changed[:, 1:].sum(1, i32, keepdims=True)
    args = dict(data=data.ravel(), out=out.ravel(), rows=45, width=width)
    return Launch(args, dict(data=changed.ravel(), out=want.ravel()), 45)
