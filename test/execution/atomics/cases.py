"""Every atomic operation on every type, and the patterns that tempt an optimiser."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from casebook import Array, Launch, Outputs, Rng, case, compare, require, zeros

Operation = Callable[[Any, Any], Any]
OPERATIONS: dict[str, Operation] = {
    "add": np.add,
    "sub": np.subtract,
    "min": np.minimum,
    "max": np.maximum,
    "exchange": lambda old, value: value,
    "compare_exchange": lambda old, value: np.where(old == 1, value, old),
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
INTEGERS = {"int32_t": "i4", "uint32_t": "u4", "int64_t": "i8", "uint64_t": "u8"}
FLOATS = {"float": "f4", "double": "f8"}
SLOTS, BLOCK, BLOCKS = 5, 50, 60


def require_serial(what: str, first: Any, last: Any, olds: Array, news: Array) -> None:
    """Some order of the updates `olds -> news` must lead from `first` to `last`.

    That is an Euler trail: each value is left as often as it is reached, and all are connected.
    """
    before, after = olds.tolist(), news.tolist()
    require(
        Counter([*before, last.item()]) == Counter([*after, first.item()]),
        f"{what}: an update was lost, or returned a value that the cell never held",
    )
    successors = defaultdict(list)
    for old, new in zip(before, after, strict=True):
        successors[old].append(new)
    reached = [first.item()]
    while reached:
        reached += successors.pop(reached.pop(), [])
    require(not successors, f"{what}: no order of the updates returns {list(successors)[:3]}")


def operands(rng: Rng, dtype: str, operation: str, n: int) -> Array:
    """Random values, with which sums are exact and the operation does not soon saturate."""
    if operation == "compare_exchange":
        return np.where(rng.random(n) < 0.9, 1, rng.integers(2, 99, n)).astype(dtype)
    if dtype in FLOATS.values():
        return (rng.integers(-999, 999, n) / 4).astype(dtype)
    if operation in ("and", "or"):
        bits = (1 << rng.integers(0, 8 * np.dtype(dtype).itemsize, n)) * (rng.random(n) < 0.03)
        return (~bits if operation == "and" else bits).astype(dtype)
    return rng.integers(0, 2**64, n, np.uint64).astype(dtype)


@case(
    update=[(name, operation) for name in INTEGERS for operation in OPERATIONS]
    + [(name, operation) for name in FLOATS for operation in list(OPERATIONS)[:6]]
)
def updates(rng: Rng, update: tuple[str, str]) -> Launch:
    element, operation = update
    dtype, apply, n = (INTEGERS | FLOATS)[element], OPERATIONS[operation], BLOCK * BLOCKS
    values, slots = operands(rng, dtype, operation, n), rng.integers(-1, SLOTS, n, np.int32)
    # For each span, the cell that each thread updates.
    cells = dict(scattered=slots, single=0 * slots, blocks=np.arange(n) // BLOCK * SLOTS + slots)
    first = {name: operands(rng, dtype, operation, at.max() + 1) for name, at in cells.items()}
    unread = operands(rng, dtype, operation, SLOTS)

    def verify(outputs: Outputs) -> None:
        for olds, (name, at) in zip(outputs("olds").reshape(n, 3).T, cells.items(), strict=True):
            news = apply(olds, values)
            for cell, last in enumerate(outputs(name)):
                its = (slots >= 0) & (at == cell)
                require_serial(f"{name}[{cell}]", first[name][cell], last, olds[its], news[its])
        for cell, last in enumerate(outputs("unread")):
            its = np.append(unread[cell], values[slots == cell])
            if isinstance(apply, np.ufunc):
                compare(
                    f"unread[{cell}]",
                    np.array([last]),
                    apply.reduce(its, keepdims=True, dtype=dtype),
                )
            else:
                require(last in its, f"unread[{cell}] is {last}, which no thread stored")

    args = dict(which=list(OPERATIONS).index(operation), values=values, slots=slots, unread=unread)
    args |= dict(first, olds=zeros(3 * n, dtype))
    return Launch(args, {}, n, BLOCK, flags=(f"-DELEMENT={element}",), verify=verify)


@case("patterns", n=[1, 100_001])
def tickets(rng: Rng, n: int) -> Launch:
    def verify(outputs: Outputs) -> None:
        compare("sorted out", np.sort(outputs("out")), np.arange(n))

    want = dict(counters=np.array([n, -2 * n, 5]))
    return Launch(dict(counters=zeros(3), out=zeros(n)), want, n, verify=verify)


@case("patterns")
def work_queue(rng: Rng) -> Launch:
    want = dict(next=np.array([20_000 + 333]), jobs=np.arange(20_000) + 1)
    return Launch(dict(next=zeros(1), jobs=zeros(20_000)), want, 333)


@case("patterns", n=[100, 50_000])
def seen_through_alias(rng: Rng, n: int) -> Launch:
    cells = rng.integers(0, 99, n, np.int32)
    want = dict(out=cells + np.arange(n), cells=cells + np.arange(n) + 1)
    return Launch(dict(cells=cells, view="@cells", out=zeros(n)), want, n)


@case("patterns", size=[1, 100, 300_000])
def summarise(rng: Rng, size: int) -> Launch:
    n = 200_003
    keys, values = rng.integers(0, size, n, np.int32), rng.standard_normal(n, np.float32)
    values[::17] = np.nan  # as in fmin and fmax, a NaN loses
    bins = np.ones(size, np.dtype([("count", "u4"), ("peak", "f4"), ("total", "i8")]))
    start = dict(bins=bins, counts=np.full(size, 7, np.int32), lows=np.full(size, np.nan))
    want = {name: array.copy() for name, array in start.items()}
    np.add.at(want["bins"]["count"], keys, 1)
    np.subtract.at(want["bins"]["total"], keys, np.arange(n) << 20)
    np.add.at(want["counts"], keys, 3)
    with np.errstate(invalid="ignore"):
        np.fmax.at(want["bins"]["peak"], keys, values)
        np.fmin.at(want["lows"], keys, values)
    return Launch(dict(start, keys=keys, values=values), want, n)


@case("patterns", aliased=[False, True])
def count_then_look(rng: Rng, aliased: bool) -> Launch:
    n = 50_000
    args = dict(counts=zeros(1), seen="@counts" if aliased else zeros(1), out=zeros(n))
    return Launch(args, dict(counts=np.array([n], np.int32), out=np.full(n, aliased, np.int32)), n)
