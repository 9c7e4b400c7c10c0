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
