"""Random statements. None races, and every loop is short."""

import itertools
import math
from dataclasses import replace

from expressions import Array, Expressions, Scope
from operators import arithmetic, below
from shape import ATOMICS, FIELDS, INPUTS, TOTALS_EACH
from syntax import I32, INTEGERS, U32, Block, Node, Value, block, cast, constant, value, varying

DEEPEST = 4


class Statements:
    KINDS = (
        *("declare", "name", "assign", "array", "set_element", "record", "refer", "store"),
        *("branch", "guard", "count", "repeat", "switch", "jump", "leave"),
        *("update", "total", "exchange", "warp"),
    )

    def __init__(self, expressions: Expressions) -> None:
        self.of = expressions
        self.random = expressions.random
        self.shape = expressions.shape
        self.numbers = itertools.count()
        self.budget = 0

    def fresh(self, letter: str) -> str:
        return f"{letter}{next(self.numbers)}"

    def body(self, scope: Scope, most: int = 4) -> Block:
        """It ends by mixing what it has declared into `h`, so that nothing is dead."""
        variables, arrays = len(scope.variables), len(scope.arrays)
        made: list[Node] = []
        while len(made) < most and (self.budget > 0 or not made):
            self.budget -= 1
            made.append(self.of.pick(self.KINDS, lambda kind: getattr(self, kind)(scope)))
        seen = [each.text for each in scope.variables[variables:]]
        seen += [f"{a.name}[{self.random.randrange(a.size)}]" for a in scope.arrays[arrays:]]
        return block(made + [Node(f"h = h * 33 ^ {name};") for name in seen])

    def nested(self, scope: Scope) -> Block:
        return self.body(scope, self.random.randint(1, 4))

    def add_variable(self, scope: Scope, variable: Value) -> None:
        scope.values.append(varying(variable))
        scope.variables.append(scope.values[-1])

    def define(self, scope: Scope, first: Value, prefix: str = "") -> Node:
        name = self.fresh("v")
        self.add_variable(scope, value(name, first.type))
        return Node(f"{first.type} {prefix}{name} = $0;", (first,))

    def view(self, scope: Scope) -> tuple[Scope, bool]:
        """Where a condition or a bound takes its values from, and whether it is uniform."""
        is_uniform = self.of.chance("uniform")
        return scope.only_uniform() if is_uniform else scope, is_uniform

    def has_room(self, scope: Scope) -> bool:
        return scope.depth < DEEPEST and self.budget > 0

    # Data

    def declare(self, scope: Scope) -> Node:
        return self.define(scope, cast(self.of.make(scope), self.random.choice(INTEGERS)))

    def name(self, scope: Scope) -> Node:
        made, name = self.of.make(self.view(scope)[0]), self.fresh("c")
        scope.values.append(replace(made, text=name, parts=()))
        return Node(f"const {made.type} {name} = $0;\nh ^= {name};", (made,))

    def write(self, target: Value, scope: Scope) -> Node:
        wraps = target.type.bits >= 32 and not target.type.is_signed
        sign = self.random.choice(["=", "=", "^=", *(["+=", "-=", "*="] if wraps else [])])
        made = cast(self.of.make(scope, self.random.randint(1, 3)), target.type)
        if sign == "=" and self.random.random() < 0.5:
            made = arithmetic(target, "+", made)
        return Node(f"{target.text} {sign} ${len(target.parts)};", (*target.parts, made))

    def assign(self, scope: Scope) -> Node | None:
        return self.write(self.random.choice(scope.variables), scope) if scope.variables else None

    def array(self, scope: Scope) -> Node:
        array = Array(self.fresh("a"), self.random.choice(INTEGERS), self.random.randint(1, 12))
        count = self.random.randint(0, min(3, array.size))
        firsts = tuple(cast(self.of.make(scope, 1), array.type) for _ in range(count))
        scope.arrays.append(array)
        holes = ", ".join(f"${i}" for i in range(count))
        return Node(f"{array.type} {array.name}[{array.size}] = {{{holes}}};", firsts)

    def set_element(self, scope: Scope) -> Node | None:
        target = self.of.element(scope, 1)
        return target and self.write(target, scope)

    def store(self, scope: Scope) -> Node | None:
        target = self.of.own(scope, 1)
        return target and self.write(target, scope)

    def record(self, scope: Scope) -> Node | None:
        if scope.result:
            return None
        records = [each.text[:-2] for each in scope.variables if each.text.endswith(".a")]
        index = self.of.index(scope, 1, self.shape.input_size)
        if records and self.random.random() < 0.6:
            target = self.random.choice([*records, "kept[g]"])
            source = self.random.choice(records)
            return Node(f"{target} = $1 ? {source} : cells[$0];", (index, self.of.test(scope, 1)))
        name = self.fresh("s")
        for field, type in FIELDS.items():
            self.add_variable(scope, value(f"{name}.{field}", type))
        return Node(f"Cell {name} = cells[$0];", (index,))

    def refer(self, scope: Scope) -> Node | None:
        """A reference to one of two places, which may be in different memories."""
        drawn = [self.of.own(scope, 0), self.of.own(scope, 0), self.of.element(scope, 0)]
        places = [*filter(None, drawn), *scope.variables[-3:]]
        pairs = [(a, b) for a, b in itertools.combinations(places, 2) if a.type == b.type]
        if not pairs:
            return None
        first, second = self.random.choice(pairs)
        text = f"$0 ? {first} : {second}"
        return self.define(scope, value(text, first.type, self.of.test(scope, 1)), "&")

    def update(self, scope: Scope) -> Node | None:
        pairs = [
            (helper, variable)
            for helper in scope.helpers
            for variable in scope.variables
            if helper.updates and helper.parameters[0] == variable.type
        ]
        if not pairs or scope.depth > 2:
            return None
        return self.define(scope, self.of.invoke(*self.random.choice(pairs), scope, 1))

    # Control

    def branch(self, scope: Scope) -> Node | None:
        if not self.has_room(scope):
            return None
        test = self.of.test(self.view(scope)[0], 1)
        sides = [
            self.nested(scope.inner(test.is_uniform)) for _ in range(self.random.randint(1, 2))
        ]
        return Node("if ($0) $1" + " else $2" * (len(sides) - 1), (test, *sides))

    def guard(self, scope: Scope) -> Node | None:
        """The tests that keep a stencil off its edges."""
        if not self.has_room(scope) or scope.result:
            return None
        edge = self.random.randint(1, 9)
        tests = ["g < n", f"g + {edge} < n", f"g >= {edge}", "n > g * 2", "g != p", "g <= n - p"]
        tests += [f"(uint32_t)(g - {edge}) < (uint32_t)n", f"dc::thread_id().x < {edge * 7}"]
        test = self.random.choice([" && ", " && ", " || "]).join(
            self.random.sample(tests, self.random.randint(1, 2))
        )
        inner = scope.inner(False)
        name, type = self.random.choice(list(INPUTS.items()))
        inner.values.append(varying(value(f"{name}[g + {edge}]", type)))
        return Node(f"if ({test}) $0", (self.nested(inner),))

    def enter_loop(self, scope: Scope, is_uniform: bool, counter: Value) -> Block:
        inner = scope.inner(is_uniform)
        inner.jumps = ("break", "continue")
        inner.values.append(counter if is_uniform else varying(counter))
        return self.nested(inner)

    def bound(self, scope: Scope) -> Value:
        limit = 10 - 2 * scope.depth
        if self.of.chance("fixed"):
            return constant(self.random.randrange(limit))
        return cast(below(self.of.make(self.view(scope)[0], 1), limit, 1), I32)

    def count(self, scope: Scope) -> Node | None:
        if not self.has_room(scope):
            return None
        bound, i, type = (
            self.bound(scope),
            self.fresh("i"),
            self.random.choice([I32] * 8 + [*INTEGERS]),
        )
        step = self.random.choice([1, 1, 1, 2, 3])
        head = self.random.choice(
            [
                f"for ({type} {i} = 0; {i} < $0; {i} += {step})",
                f"for ({type} {i} = 1; {i} <= $0; {i} *= 2)",
                f"for ({type} {i} = $0; {i} > 0; --{i})",
            ]
        )
        counter = value(i, type, within=(0, bound.high))
        return Node(f"{head} $1", (bound, self.enter_loop(scope, bound.is_uniform, counter)))

    def repeat(self, scope: Scope) -> Node | None:
        if not self.has_room(scope):
            return None
        i, most = self.fresh("i"), self.random.randint(1, 9 - 2 * scope.depth)
        test = self.of.test(self.view(scope)[0], 1)
        loop = self.random.choice(
            [f"while (++{i} <= {most} && $0) $1", f"do $1 while (++{i} < {most} && $0);"]
        )
        body = self.enter_loop(scope, test.is_uniform, value(i, I32, within=(0, most)))
        return Node(f"int {i} = 0;\n{loop}", (test, body))

    def switch(self, scope: Scope) -> Node | None:
        if not self.has_room(scope):
            return None
        chosen = below(self.of.make(self.view(scope)[0], 1), 6, 1)
        labels = self.random.sample([*(f"case {i}" for i in range(6)), "default"], 3)
        text, bodies = "switch ($0) {\n", []
        for label in labels:
            inner = scope.inner(False)
            inner.jumps = ("break", *(jump for jump in inner.jumps if jump != "break"))
            bodies.append(self.body(inner, self.random.randint(1, 2)))
            text += f"{label}: ${len(bodies)}{self.random.choice(['', ' break;', ' break;'])}\n"
        return Node(text + "}", (chosen, *bodies))

    def jump(self, scope: Scope) -> Node | None:
        if not scope.jumps:
            return None
        test = self.of.test(scope.only_uniform() if scope.is_converged else scope, 1)
        return Node(f"if ($0) {self.random.choice(scope.jumps)};", (test,))

    def leave(self, scope: Scope) -> Node:
        test = self.of.test(scope, 1)
        if scope.result:
            return Node("if ($0) return h ^ $1;", (test, self.of.make(scope, 1)))
        rare = self.random.choice(["g >= n", "g % 5 == 1 && $0", "$0"][: 2 + bool(scope.depth)])
        return Node(f"if ({rare}) {{ out[g] = h; return; }}", (test,))

    # Threads together

    def total(self, scope: Scope) -> Node | None:
        if scope.result:
            return None
        kind = self.random.randrange(len(ATOMICS))
        slot = cast(below(self.of.make(self.view(scope)[0], 1), TOTALS_EACH), I32)
        text = f"dc::atomic_{ATOMICS[kind]}(totals[{kind * TOTALS_EACH} + $0], $1);"
        return Node(text, (slot, cast(self.of.make(scope), U32)))

    def exchange(self, scope: Scope) -> Node | None:
        """All write to shared memory, and then all read it."""
        if not scope.is_converged or not self.shape.block:
            return None
        size = math.prod(self.shape.block)
        written = cast(self.of.make(scope), U32)
        there, here = (below(self.of.index(scope, 1, size), size, 1) for _ in "ab")
        atomic = f"dc::atomic_{self.random.choice(ATOMICS)}(room[$2], $0)"
        write = self.random.choice(
            ["room[t] = $0", "room[t] += $0", f"room[{size - 1} - t] = $0", atomic]
        )
        name = self.fresh("v")
        self.add_variable(scope, value(name, U32))
        text = f"{write};\ndc::barrier();\nuint32_t {name} = room[$1];\ndc::barrier();"
        return Node(text, (written, here, there))

    def warp(self, scope: Scope) -> Node | None:
        if not scope.is_converged or not self.shape.block:
            return None
        operand = cast(self.of.make(scope), self.random.choice([U32, INTEGERS[-1]]))
        lanes = self.random.choice([1, 2, 5, 16, 31])
        calls = [f"shuffle_{way}($0, {lanes})" for way in ("down", "up", "xor")]
        calls += [f"warp_{way}($0)" for way in ("sum", "min", "max")] + ["ballot($0 & 1)"]
        name = self.fresh("v")
        self.add_variable(scope, value(name, operand.type))
        return Node(f"{operand.type} {name} = dc::{self.random.choice(calls)};", (operand,))
