"""How often a kernel gets each construct. Each policy favours what some optimisations look for."""

USUAL: dict[str, float] = {
    # Statements
    "declare": 5,
    "name": 4,
    "assign": 8,
    "array": 1,
    "set_element": 2,
    "record": 1,
    "refer": 0.5,
    "branch": 4,
    "guard": 1,
    "count": 2,
    "repeat": 1,
    "switch": 1,
    "jump": 4,
    "leave": 0.7,
    "store": 3,
    "update": 1,
    "total": 0.7,
    "exchange": 0,
    "warp": 0,
    # Expressions
    "arithmetic": 7,
    "bitwise": 3,
    "shift": 2,
    "divide": 2,
    "convert": 3,
    "test": 1,
    "choose": 2,
    "bits": 1,
    "real": 0.5,
    "load": 3,
    "own": 1,
    "element": 2,
    "call": 1,
    "again": 1,
    # Chances
    "uniform": 0.15,  # that a condition, a bound or a part of an expression is
    "affine": 0.6,  # that an index is a line in the thread's
    "fixed": 0.4,  # that a loop's count is a constant
    "helpers": 0.3,
}

POLICIES: dict[str, dict[str, float]] = {
    "mixed": dict(exchange=1, helpers=0.5),
    "integers": dict(divide=6, shift=5, convert=7, bits=3, count=0.5, branch=1),
    "divergence": dict(branch=7, count=4, repeat=4, switch=3, jump=12, leave=2, uniform=0.05),
    "interior": dict(guard=8, load=10, affine=0.95, store=6, count=1, repeat=0),
    "unrolling": dict(count=7, array=4, set_element=6, element=8, fixed=0.9),
    "invariants": dict(count=6, repeat=3, divide=6, load=6, uniform=0.5, fixed=0.1),
    "forwarding": dict(store=12, own=10, again=6, refer=3, load=5),
    "speculation": dict(branch=12, choose=7, divide=5, load=6, count=0.5),
    "inlining": dict(helpers=1, call=5, update=6, record=4),
    "barriers": dict(exchange=8, count=4, uniform=0.6, leave=1.5),
    "warps": dict(warp=7, exchange=1, leave=0, count=3, uniform=0.5),
    "atomics": dict(total=9, exchange=1),
}


def weights_of(policy: str) -> dict[str, float]:
    return USUAL | POLICIES[policy]
