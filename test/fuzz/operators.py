"""C++'s integer operators, used only as far as they are defined for their operands' ranges."""

import operator
from collections.abc import Callable

from syntax import I32, Integer, Value, cast, common_type, constant, value

RING: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


def ends(operand: Value, type: Integer) -> tuple[int, int]:
    converted = cast(operand, type)
    return converted.low, converted.high


def arithmetic(left: Value, sign: str, right: Value) -> Value:
    """It stays signed only where it cannot overflow."""
    type = common_type(left.type, right.type)
    results = [RING[sign](a, b) for a in ends(left, type) for b in ends(right, type)]
    within = min(results), max(results)
    if type.is_signed and not type.holds(*within):
        return cast(arithmetic(cast(left, Integer(type.bits, False)), sign, right), type)
    return value(f"($0 {sign} $1)", type, left, right, within=within)


def bitwise(left: Value, sign: str, right: Value) -> Value:
    type = common_type(left.type, right.type)
    highs = [high for low, high in (ends(left, type), ends(right, type)) if low >= 0]
    within = None
    if sign == "&" and highs:
        within = 0, min(highs)
    elif len(highs) == 2:
        within = 0, (1 << max(highs).bit_length()) - 1
    return value(f"($0 {sign} $1)", type, left, right, within=within)


def shift(left: Value, sign: str, count: Value) -> Value:
    type = common_type(left.type)
    if count.low < 0 or count.high >= type.bits:
        count = bitwise(count, "&", constant(type.bits - 1))
    apply = operator.lshift if sign == "<<" else operator.rshift
    results = [apply(a, b) for a in (left.low, left.high) for b in (count.low, count.high)]
    return value(f"($0 {sign} $1)", type, left, count, within=(min(results), max(results)))


def divide(left: Value, sign: str, right: Value, takes_negative: bool = False) -> Value:
    """A divisor that could fault is tested first, so the division must not be speculated."""
    type = common_type(left.type, right.type)
    (low, high), (least, most) = ends(left, type), ends(right, type)
    if least > 0 or most < -1:
        size = max(-low, high) if sign == "/" else max(-least, most) - 1
        within = 0 if low >= 0 and least > 0 else -size, size
        return value(f"($0 {sign} $1)", type, left, right, within=within)
    test = "$1 != 0" if not type.is_signed else "$1 < -1" if takes_negative else "$1 > 0"
    return value(f"({test} ? $0 {sign} $1 : $0)", type, left, cast(right, type))


def truth(text: str, *operands: Value) -> Value:
    return value(text, I32, *operands, within=(0, 1))


def choose(text: str, first: Value, second: Value, *more: Value) -> Value:
    """`text` gives one of `$0` and `$1`."""
    type = common_type(first.type, second.type)
    first, second = cast(first, type), cast(second, type)
    within = min(first.low, second.low), max(first.high, second.high)
    return value(text, type, first, second, *more, within=within)


def below(index: Value, limit: int, way: int = 0) -> Value:
    """Brings an index into 0 to `limit` - 1, in one of three ways."""
    if index.low >= 0 and index.high < limit:
        return index
    if way == 0:
        return bitwise(index, "&", constant((1 << limit.bit_length() - 1) - 1))
    if way == 1:
        positive = index if index.low >= 0 else cast(index, Integer(index.type.bits, False))
        return divide(positive, "%", constant(limit))
    return value(f"dc::clamp(+$0, 0, {limit - 1})", I32, cast(index, I32), within=(0, limit - 1))
