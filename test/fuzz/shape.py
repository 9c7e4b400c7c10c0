"""What every random kernel takes, and the launch and the data that one of them gets."""

import math
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from syntax import I8, I16, I32, I64, U8, U16, U32

PRELUDE = """\
#include <dotcompute/kernel.h>
#include <stdint.h>

struct Cell {
  int16_t a;
  uint8_t b;
  int8_t c;
  uint32_t d;
  int64_t e;
};
"""
FIELDS = dict(a=I16, b=U8, c=I8, d=U32, e=I64)
CELL = np.dtype([(name, str(type)[:-2]) for name, type in FIELDS.items()])

# host/Reference.cpp passes these, in this order.
PARAMETERS = """
    dc::span<const int32_t> words, dc::span<const uint8_t> bytes, dc::span<const int64_t> longs,
    dc::span<const Cell> cells, dc::span<uint32_t> x, dc::span<uint32_t> y, dc::span<uint16_t> z,
    dc::span<Cell> kept, dc::span<uint32_t> totals, dc::span<uint64_t> out,
    int n, int p, int64_t q"""
INPUTS = dict(words=I32, bytes=U8, longs=I64)
OWNED = dict(x=U32, y=U32, z=U16)
OUTPUTS = (*OWNED, "kept", "totals", "out")
# Each has its own run of `totals`, so that their order does not matter.
ATOMICS = ("add", "sub", "min", "max", "and", "or", "xor")
TOTALS_EACH = 4
HIGHEST_P = 9

Arrays = dict[str, np.ndarray[Any, Any]]


@dataclass(frozen=True)
class Shape:
    threads: tuple[int, int]
    block: tuple[int, int] | None  # divides `threads`
    slots: int  # the elements that a thread owns, in each of OWNED
    overlaps: bool  # `y` is `x`
    n: int
    p: int
    q: int

    @staticmethod
    def draw(random: Random, needs_block: bool) -> "Shape":
        block = None
        if needs_block or random.random() < 0.25:
            block = random.choice([(1, 1), (7, 1), (32, 1), (37, 1), (64, 1), (96, 1), (256, 1)])
            block = random.choice([block, block, (3, 5), (8, 8), (16, 4), (33, 2)])
            threads = (
                block[0] * random.randint(1, 3),
                block[1] * random.randint(1, min(2, block[1])),
            )
        elif random.random() < 0.25:
            threads = random.randint(1, 70), random.randint(2, 5)
        else:
            threads = random.choice([random.randint(1, 300), random.randint(100, 300), 128]), 1
        count = math.prod(threads)
        return Shape(
            threads,
            block,
            slots=random.choice([1, 1, 2, 3, 4, 9]),
            overlaps=random.random() < 0.4,
            n=random.choice([count, random.randint(0, count), max(0, count - 3)]),
            p=random.randint(0, HIGHEST_P),
            q=random.choice([0, -1, random.randint(-99, 99), random.randint(I64.low, I64.high)]),
        )

    @property
    def count(self) -> int:
        return math.prod(self.threads)

    @property
    def input_size(self) -> int:
        return 4 * self.count + 24

    def make_arrays(self, seed: int) -> Arrays:
        """In the order of the parameters. Small numbers and a type's ends are common."""
        rng = np.random.default_rng(seed)

        def numbers(dtype: Any, size: int) -> np.ndarray[Any, Any]:
            limits = np.iinfo(dtype)
            kinds = [
                rng.integers(limits.min, limits.max, size, dtype, endpoint=True),
                rng.integers(-3, 12, size).astype(dtype),
                rng.choice(np.array([0, 1, limits.min, limits.max], dtype), size),
            ]
            return np.choose(rng.choice(3, size, p=[0.45, 0.45, 0.1]), kinds)

        cells = np.zeros(self.input_size, CELL)
        for field in FIELDS:
            cells[field] = numbers(CELL[field], cells.size)
        owned = self.slots * self.count
        return {
            **{name: numbers(str(type)[:-2], self.input_size) for name, type in INPUTS.items()},
            "cells": cells,
            **{name: numbers(str(type)[:-2], owned) for name, type in OWNED.items()},
            "kept": np.zeros(self.count, CELL),
            "totals": numbers(np.uint32, len(ATOMICS) * TOTALS_EACH),
            "out": np.zeros(self.count, np.uint64),
        }
