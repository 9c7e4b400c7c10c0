"""A whole random kernel, which its seed alone decides."""

import math
from dataclasses import dataclass
from random import Random

from expressions import Expressions, Helper, Scope
from policies import POLICIES, weights_of
from shape import HIGHEST_P, PARAMETERS, PRELUDE, Shape
from statements import Statements
from syntax import I32, I64, INTEGERS, Block, Node, value, varying


@dataclass(frozen=True)
class Kernel:
    seed: int
    policy: str
    shape: Shape
    tree: Node

    @property
    def name(self) -> str:
        return f"k{self.seed}"


def write_source(kernels: list[Kernel]) -> str:
    return PRELUDE + "".join(f"\n{kernel.tree}\n" for kernel in kernels)


def make_helper(statements: Statements, name: str, earlier: list[Helper]) -> tuple[Helper, Node]:
    random = statements.random
    types = tuple(random.choices(INTEGERS, k=random.randint(1, 3)))
    helper = Helper(name, random.choice(INTEGERS), types, updates=random.random() < 0.4)
    parameters = [varying(value(f"p{i}", type)) for i, type in enumerate(types)]
    scope = Scope(parameters, list(parameters), [], earlier[:1], [], helper.result, depth=2)
    statements.budget = random.randint(2, 6)
    listed = ", ".join(
        f"{each.type} {'&' * (helper.updates and i == 0)}{each}"
        for i, each in enumerate(parameters)
    )
    text = (
        f"static {helper.result} {name}(dc::span<const int32_t> words, {listed}) {{\n"
        "uint32_t h = 0;\n$0\nreturn h ^ p0;\n}"
    )
    return helper, Node(text, (statements.body(scope),))


def make_opening(shape: Shape, random: Random) -> tuple[str, Scope]:
    """What every thread does first, and the names that this gives it."""
    width, height = shape.threads
    row = f"dc::thread_id().y * {width} + " if height > 1 else ""
    text = f"const int g = {row}dc::thread_id().x;\nuint{random.choice([32, 64])}_t h = 0;\n"
    values = [
        value("n", I32, within=(0, shape.count)),
        value("p", I32, within=(0, HIGHEST_P)),
        value("q", I64),
        varying(value("g", I32, within=(0, shape.count - 1))),
    ]
    if shape.block:
        size = math.prod(shape.block)
        text += (
            "const int t = dc::thread_idx().y * dc::block_dim().x + dc::thread_idx().x;\n"
            f"auto room = dc::shared<uint32_t>({size});\nroom[t] = g;\ndc::barrier();\n"
        )
        values.insert(0, value("dc::block_id().x", I32, within=(0, 2)))
        values.append(varying(value("t", I32, within=(0, size - 1))))
    return text, Scope(values, [], [], [], [], None, is_converged=True)


def make_kernel(seed: int) -> Kernel:
    random = Random(seed)
    policy = list(POLICIES)[seed % len(POLICIES)]
    weights = weights_of(policy)
    shape = Shape.draw(random, weights["exchange"] + weights["warp"] > 1)
    statements = Statements(Expressions(random, weights, shape))
    opening, scope = make_opening(shape, random)

    functions: list[Node] = []
    while len(functions) < 3 and statements.of.chance("helpers"):
        helper, function = make_helper(statements, f"f{seed}_{len(functions)}", scope.helpers)
        scope.helpers.append(helper)
        functions.append(function)

    statements.budget = random.randint(4, random.choice([8, 12, 12, 28]))
    declared = f", dc::block_size{shape.block}" if shape.block and random.random() < 0.5 else ""
    text = (
        f'$0extern "C" [[dc::kernel{declared}]] void k{seed}({PARAMETERS}) {{\n'
        f"{opening}$1\nout[g] = h;\n}}"
    )
    body = statements.body(scope, statements.budget)
    return Kernel(seed, policy, shape, Node(text, (Block("$", tuple(functions)), body)))
