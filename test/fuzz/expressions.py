"""Random expressions over what a scope can see."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from operators import arithmetic, below, bitwise, choose, divide, shift, truth
from shape import FIELDS, INPUTS, OWNED, Shape
from syntax import I32, INTEGERS, U32, U64, Integer, Value, cast, constant, value, varying

Made = TypeVar("Made")


@dataclass(frozen=True)
class Array:
    name: str
    type: Integer
    size: int


@dataclass(frozen=True)
class Helper:
    name: str
    result: Integer
    parameters: tuple[Integer, ...]
    updates: bool  # its first parameter is a reference


@dataclass
class Scope:
    values: list[Value]
    variables: list[Value]  # those of `values` that can be assigned
    arrays: list[Array]
    helpers: list[Helper]
    earlier: list[Value]  # expressions to use again
    result: Integer | None  # of the helper that this is in
    depth: int = 0
    is_converged: bool = False  # the threads of a block that have not returned are all here
    jumps: tuple[str, ...] = ()

    def inner(self, is_uniform: bool) -> "Scope":
        """A thread that jumped on its own could miss a barrier of the loop around."""
        return replace(
            self,
            values=list(self.values),
            variables=list(self.variables),
            arrays=list(self.arrays),
            earlier=list(self.earlier),
            depth=self.depth + 1,
            is_converged=self.is_converged and is_uniform,
            jumps=() if self.is_converged and not is_uniform else self.jumps,
        )

    def only_uniform(self) -> "Scope":
        return replace(
            self, values=[each for each in self.values if each.is_uniform], arrays=[], earlier=[]
        )

    def find(self, name: str) -> Value | None:
        return next((each for each in self.values if each.text == name), None)


class Expressions:
    KINDS = (
        *("arithmetic", "bitwise", "shift", "divide", "convert", "test", "choose", "bits", "real"),
        *("load", "own", "element", "call", "again"),
    )

    def __init__(self, random: Random, weights: dict[str, float], shape: Shape) -> None:
        self.random = random
        self.weights = weights
        self.shape = shape
        self.in_planes = random.random() < 0.4

    def chance(self, name: str) -> bool:
        return self.random.random() < self.weights[name]

    def pick(self, kinds: tuple[str, ...], make: Callable[[str], Made | None]) -> Made:
        """`make` gives None for a kind that does not fit here."""
        weights = [self.weights[kind] for kind in kinds]
        while (made := make(self.random.choices(kinds, weights)[0])) is None:
            pass
        return made

    def make(self, scope: Scope, depth: int = 2) -> Value:
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf(scope)
        if self.chance("uniform") and self.chance("uniform"):
            scope = scope.only_uniform()
        made: Value = self.pick(self.KINDS, lambda kind: getattr(self, kind)(scope, depth - 1))
        scope.earlier.append(made)
        return made

    def leaf(self, scope: Scope) -> Value:
        random = self.random
        if scope.values and random.random() < 0.75:
            return random.choice(random.choice([scope.values, scope.values[-4:]]))
        if random.random() < 0.65:
            return constant(random.randint(-2, 12))
        type = random.choice(INTEGERS)
        power = (1 << random.randrange(type.bits - 1)) + random.randint(-1, 0)
        anything = random.randint(type.low, type.high)
        return constant(random.choice([type.low, type.high, power, power, anything]), type)

    def two(self, scope: Scope, depth: int) -> tuple[Value, Value]:
        return self.make(scope, depth), self.make(scope, depth)

    def arithmetic(self, scope: Scope, depth: int) -> Value:
        left, right = self.two(scope, depth)
        return arithmetic(left, self.random.choice("++-*"), right)

    def bitwise(self, scope: Scope, depth: int) -> Value:
        left, right = self.two(scope, depth)
        return bitwise(left, self.random.choice("&|^^"), right)

    def shift(self, scope: Scope, depth: int) -> Value:
        left, count = self.two(scope, depth)
        return shift(left, self.random.choice(["<<", ">>"]), count)

    def divide(self, scope: Scope, depth: int) -> Value:
        left, right = self.two(scope, depth)
        return divide(left, self.random.choice("/%"), right, self.random.random() < 0.3)

    def convert(self, scope: Scope, depth: int) -> Value:
        return cast(self.make(scope, depth + 1), self.random.choice(INTEGERS))

    def test(self, scope: Scope, depth: int) -> Value:
        random = self.random
        if depth > 0 and random.random() < 0.25:
            text = random.choice(["($0 && $1)", "($0 || $1)", "(!$0 != !$1)"])
            return truth(text, self.test(scope, depth - 1), self.test(scope, depth - 1))
        left, right = self.two(scope, depth)
        if random.random() < 0.35:  # Two wide numbers seldom compare either way by turns.
            left, right = below(left, random.choice([2, 3, 4, 8]), 1), constant(1)
        return truth(f"($0 {random.choice(['<', '<=', '>', '>=', '==', '!='])} $1)", left, right)

    def choose(self, scope: Scope, depth: int) -> Value:
        if self.random.random() < 0.4:
            # `+` makes an int of a bool.
            name = self.random.choice(["min", "max"])
            return choose(f"dc::{name}(+$0, +$1)", *self.two(scope, depth))
        return choose("($2 ? $0 : $1)", *self.two(scope, depth), self.test(scope, depth))

    def bits(self, scope: Scope, depth: int) -> Value:
        operand = cast(self.make(scope, depth), self.random.choice([U32, U64]))
        name = self.random.choice(["~", "-", "dc::popcount", "dc::clz", "dc::ctz"])
        if len(name) == 1:
            return value(f"({name}$0)", operand.type, operand)
        return value(f"((int){name}($0))", I32, operand, within=(0, 64))

    def real(self, scope: Scope, depth: int) -> Value:
        """Every result is exact, so neither fusion nor a driver's rounding can change it."""
        operands = [cast(self.make(scope, depth), self.random.choice(INTEGERS[:2])) for _ in "ab"]
        text = self.random.choice(["#$0 * #$1 - #$0", "#$0 * #0.25 + #$1", "-#$0 * #0.5 * #$1"])
        text = text.replace("#", self.random.choice(["(float)", "(double)"]))
        return value(f"((int)({text}))", I32, *operands, within=(-70000, 70000))

    def index(self, scope: Scope, depth: int, size: int) -> Value:
        random = self.random
        thread = scope.find("g")
        if thread and self.chance("affine"):
            stride = random.choice([1, 1, 1, 1, 2, 3, 4, -1, 8])
            index = thread if stride == 1 else arithmetic(thread, "*", constant(stride))
            if stride < 0:
                index = arithmetic(constant(self.shape.count), "+", index)
            small = [each for each in scope.values if each.low >= -16 and each.high <= 16]
            index = arithmetic(index, "+", random.choice([*small, constant(random.randint(-2, 5))]))
            if random.random() < 0.1:
                index = cast(index, random.choice(INTEGERS))
        else:
            index = self.make(scope, depth)
        return below(index, size, random.randrange(3))

    def load(self, scope: Scope, depth: int) -> Value | None:
        if scope.result:
            return value("words[$0]", I32, self.index(scope, depth, self.shape.input_size))
        places = {f"{name}[$0]": type for name, type in INPUTS.items()}
        field = self.random.choice(list(FIELDS))
        places[f"cells[$0].{field}"] = FIELDS[field]
        text = self.random.choice(list(places))
        if self.random.random() < 0.15:  # far out of bounds, where it is not loaded
            index = cast(self.make(scope, depth), I32)
            guarded = f"($0 >= 0 && $0 < words.size() ? {text} : ({places[text]})7)"
            return value(guarded, places[text], index)
        return value(text, places[text], self.index(scope, depth, self.shape.input_size))

    def own(self, scope: Scope, depth: int) -> Value | None:
        """An element that no other thread touches."""
        if not scope.find("g"):
            return None
        name = self.random.choice(list(OWNED))
        slots = self.shape.slots
        slot = constant(self.random.randrange(slots))
        if self.random.random() < 0.25:
            slot = cast(below(self.make(scope, depth), slots, 1), I32)
        index = f"$0 * {self.shape.count} + g" if self.in_planes else f"g * {slots} + $0"
        return varying(value(f"{name}[{index}]", OWNED[name], slot))

    def element(self, scope: Scope, depth: int) -> Value | None:
        if not scope.arrays:
            return None
        array = self.random.choice(scope.arrays)
        index = below(self.make(scope, self.random.randint(0, depth)), array.size, 1)
        return varying(value(f"{array.name}[$0]", array.type, index))

    def invoke(self, helper: Helper, first: Value, scope: Scope, depth: int) -> Value:
        rest = [self.make(scope, depth) for _ in helper.parameters[1:]]
        holes = "".join(f", ${i + 1}" for i in range(len(rest)))
        return value(f"{helper.name}(words, $0{holes})", helper.result, first, *rest)

    def call(self, scope: Scope, depth: int) -> Value | None:
        pure = [helper for helper in scope.helpers if not helper.updates]
        if not pure or scope.depth > 2:
            return None
        return self.invoke(self.random.choice(pure), self.make(scope, depth), scope, depth)

    def again(self, scope: Scope, depth: int) -> Value | None:
        short = [each for each in scope.earlier if len(str(each)) < 80]
        return self.random.choice(short) if short else None
