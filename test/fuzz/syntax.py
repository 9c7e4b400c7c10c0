"""The tree of a random kernel: its text, and the smaller trees that it can shrink to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import indent


@dataclass(frozen=True)
class Integer:
    bits: int
    is_signed: bool

    def __str__(self) -> str:
        return f"{'' if self.is_signed else 'u'}int{self.bits}_t"

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    def holds(self, low: int, high: int) -> bool:
        return self.low <= low and high <= self.high


I8, U8, I16, U16, I32, U32, I64, U64 = INTEGERS = tuple(
    Integer(bits, is_signed) for bits in (8, 16, 32, 64) for is_signed in (True, False)
)


def common_type(*types: Integer) -> Integer:
    """By C++'s usual arithmetic conversions."""
    return max(I32, *types, key=lambda each: (each.bits, not each.is_signed))


@dataclass(frozen=True)
class Node:
    """Text in which `$0` stands for the first part. What keeps a kernel free of races is in the
    text of one node, so that shrinking leaves it whole."""

    text: str
    parts: tuple["Node", ...] = ()

    def __str__(self) -> str:
        return re.sub(r"\$(\d+)", lambda hole: str(self.parts[int(hole[1])]), self.text)

    def simpler(self) -> Iterator["Node"]:
        return iter(())

    def shrunk(self) -> Iterator["Node"]:
        """Each tree that is one step smaller, the larger steps first."""
        yield from self.simpler()
        for i, part in enumerate(self.parts):
            for smaller in part.shrunk():
                yield replace(self, parts=(*self.parts[:i], smaller, *self.parts[i + 1 :]))


@dataclass(frozen=True)
class Block(Node):
    def __str__(self) -> str:
        return self.text.replace("$", indent("".join(f"{part}\n" for part in self.parts), "  "))

    def simpler(self) -> Iterator[Node]:
        count = len(self.parts)
        for length in sorted({count, count // 2, count // 4, 1} - {0}, reverse=True):
            for start in reversed(range(0, count, length)):
                yield replace(self, parts=self.parts[:start] + self.parts[start + length :])
        for i, statement in enumerate(self.parts):
            for body in statement.parts:
                if isinstance(body, Block):
                    yield replace(self, parts=self.parts[:i] + body.parts + self.parts[i + 1 :])


def block(statements: list[Node]) -> Block:
    return Block("{\n$}", tuple(statements))


@dataclass(frozen=True)
class Value(Node):
    """An expression without effects, whose value is never outside `low` to `high`."""

    type: Integer = I32
    low: int = 0
    high: int = 0
    is_uniform: bool = True  # the same in all threads of a block

    def simpler(self) -> Iterator[Node]:
        if not self.parts:
            return
        yield constant(min(max(1, self.low), self.high), self.type)
        for part in self.parts:
            if isinstance(part, Value) and self.low <= part.low and part.high <= self.high:
                smaller = cast(part, self.type)
                if len(str(smaller)) < len(str(self)):
                    yield smaller


def value(text: str, type: Integer, *parts: Value, within: tuple[int, int] | None = None) -> Value:
    """A range that the type cannot hold has wrapped, and so says nothing."""
    low, high = within if within and type.holds(*within) else (type.low, type.high)
    return Value(text, parts, type, low, high, all(part.is_uniform for part in parts))


def varying(made: Value) -> Value:
    return replace(made, is_uniform=False)


def constant(number: int, type: Integer = I32) -> Value:
    if type == I32 and number != I32.low:
        text = str(number) if number >= 0 else f"({number})"
    else:
        text = f"{type}({number % (1 << 64):#x}ull)" if abs(number) >> 31 else f"{type}({number})"
    return value(text, type, within=(number, number))


def cast(operand: Value, type: Integer) -> Value:
    if operand.type == type:
        return operand
    return value(f"(({type})$0)", type, operand, within=(operand.low, operand.high))
