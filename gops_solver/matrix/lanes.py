"""A vector of LANES floats for Numba, which LLVM lowers to whatever SIMD the processor has.

Vectors come in single and double precision and take the usual operators; a plain number stands for itself in every
lane. They live in arrays whose last axis is the lane, and `get(array, i, j)` is `array[i, j, :]`.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
SIDE = 17  # room for the rows or columns of any matrix, and one more

Array = Any  # inside a kernel these are Numba's types, not NumPy's
Lanes = Any

_I32 = ir.IntType(32)
_ELEMENTS = {types.float32: ir.FloatType(), types.float64: ir.DoubleType(), types.boolean: ir.IntType(1)}


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


def _llvm(kind: Vector) -> Any:
    return ir.VectorType(_ELEMENTS[kind.dtype], LANES)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, _llvm(kind))


_MASK = Vector(types.boolean)


def _converted(context: Any, builder: Any, value: Any, kind: Any, wanted: Vector) -> Any:
    """A number, a mask (as 0 and 1) or a vector of the other precision as a `wanted`."""
    if kind == wanted:
        return value
    if kind == _MASK:
        return builder.select(value, _llvm(wanted)([1.0] * LANES), _llvm(wanted)([0.0] * LANES))
    if isinstance(kind, Vector):
        return (builder.fpext if wanted.dtype == types.float64 else builder.fptrunc)(value, _llvm(wanted))
    first = builder.insert_element(_llvm(wanted)(None), context.cast(builder, value, kind, wanted.dtype), _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)([0] * LANES))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset], inbounds=True)


def _slot(context: Any, builder: Any, kind: Any, array: Any, i: Any, j: Any) -> Any:
    builder.function.attributes.add("optsize")  # loops over vectors are short, and run slower when unrolled
    slot = builder.add(builder.mul(i, i.type(SIDE)), j)
    address = _address(context, builder, kind, array, builder.mul(slot, slot.type(LANES)))
    return builder.bitcast(address, _llvm(Vector(kind.dtype)).as_pointer())


def _lane_addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    values, _, offsets, _ = signature.args
    source = _address(context, builder, values, *args[:2])
    first = _address(context, builder, offsets, args[2], builder.mul(args[3], cgutils.intp_t(LANES)))
    places = (builder.load(builder.gep(first, [_I32(lane)])) for lane in range(LANES))
    return [builder.gep(source, [builder.zext(place, cgutils.intp_t)]) for place in places]


def _primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = intrinsic(typer)
    return compiled


def board(dtype: Any, lines: int = SIDE) -> Array:
    """Room for lines of SIDE vectors, each on a cache line's edge."""
    size = lines * SIDE * LANES
    room = np.zeros(size + 16, dtype)
    start = -room.ctypes.data % 64 // room.itemsize
    return room[start : start + size].reshape(lines, SIDE, LANES)


@_primitive
def get(_: Any, array: Any, i: Any, j: Any) -> Any:
    kind = Vector(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_slot(context, builder, array, *args), align=64, typ=_llvm(kind))

    return kind(array, types.intp, types.intp), emit


@_primitive
def put(_: Any, array: Any, i: Any, j: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = _converted(context, builder, args[3], value, Vector(array.dtype))
        builder.store(vector, _slot(context, builder, array, *args[:3]), align=64)

    return types.void(array, types.intp, types.intp, value), emit


@_primitive
def like(_: Any, array: Any, value: Any) -> Any:
    """A number, mask or vector as a vector in the array's precision."""
    kind = Vector(array.dtype)
    return kind(array, value), lambda context, builder, _, args: _converted(context, builder, args[1], value, kind)


@_primitive
def gather(_: Any, values: Any, base: Any, offsets: Any, row: Any) -> Any:
    """`values[base + offsets[row, lane]]` in each lane, as doubles. The values are doubles or 32-bit integers."""
    kind, whole = Vector(types.float64), values.dtype == types.int32

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = (ir.VectorType(_I32, LANES) if whole else _llvm(kind))(None)
        for lane, address in enumerate(_lane_addresses(context, builder, signature, args)):
            result = builder.insert_element(result, builder.load(address), _I32(lane))
        return builder.sitofp(result, _llvm(kind)) if whole else result

    return kind(values, types.intp, offsets, types.intp), emit


@_primitive
def gather_four(_: Any, values: Any, base: Any, offsets: Any, row: Any) -> Any:
    """`gather` of doubles for `base` and the three after it, at little more than the cost of one."""
    four, kind = ir.VectorType(ir.DoubleType(), 4), types.UniTuple(Vector(types.float64), 4)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def pick(x: Any, y: Any, places: Sequence[int]) -> Any:
            return builder.shuffle_vector(x, y, ir.VectorType(_I32, len(places))(list(places)))

        addresses = _lane_addresses(context, builder, signature, args)
        rows = [builder.load(builder.bitcast(at, four.as_pointer()), align=8, typ=four) for at in addresses]
        quarters = []
        for a, b, c, d in (rows[lane : lane + 4] for lane in range(0, LANES, 4)):  # a 4 by 4 transpose
            halves = [(pick(a, c, half), pick(b, d, half)) for half in ([0, 1, 4, 5], [2, 3, 6, 7])]
            quarters.append([pick(x, y, places) for x, y in halves for places in ([0, 4, 2, 6], [1, 5, 3, 7])])
        joined = [
            pick(pick(a, b, range(8)), pick(c, d, range(8)), range(16)) for a, b, c, d in zip(*quarters, strict=True)
        ]
        return context.make_tuple(builder, kind, joined)

    return kind(values, types.intp, offsets, types.intp), emit


@_primitive
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    kind = yes if isinstance(yes, Vector) else no

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        choices = (_converted(context, builder, args[at], signature.args[at], kind) for at in (1, 2))
        return builder.select(args[0], *choices)

    return kind(_MASK, yes, no), emit


@_primitive
def any_lane(_: Any, condition: Any) -> Any:
    bits = ir.IntType(LANES)
    return types.boolean(_MASK), lambda c, b, s, args: b.icmp_unsigned("!=", b.bitcast(args[0], bits), bits(0))


def _binary(operation: Callable[..., Any], result: Vector | None = None) -> Callable[..., Any]:
    @_primitive
    def apply(_: Any, x: Any, y: Any) -> Any:
        kind = x if isinstance(x, Vector) else y

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            operands = (_converted(context, builder, args[at], signature.args[at], kind) for at in (0, 1))
            return operation(builder, *operands)

        return (result or kind)(x, y), emit

    return apply


def _operator(symbol: Any, operation: Callable[..., Any], result: Vector | None = None) -> None:
    apply = _binary(operation, result)

    def choose(x, y):  # type: ignore[no-untyped-def]  # Numba wants it to match the lambda, annotations included
        return (lambda x, y: apply(x, y)) if isinstance(x, Vector) or isinstance(y, Vector) else None

    overload(symbol)(choose)


# Both give the second operand when either is NaN, as the processor's own instructions do.
least = _binary(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
most = _binary(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))

_operator(operator.add, lambda b, x, y: b.fadd(x, y, flags=["contract"]))
_operator(operator.sub, lambda b, x, y: b.fsub(x, y, flags=["contract"]))
_operator(operator.mul, lambda b, x, y: b.fmul(x, y, flags=["contract"]))
_operator(operator.truediv, lambda b, x, y: b.fdiv(x, y))
_operator(operator.lt, lambda b, x, y: b.fcmp_ordered("<", x, y), _MASK)
_operator(operator.eq, lambda b, x, y: b.fcmp_ordered("==", x, y), _MASK)
