"""Vectors of LANES numbers for Numba, which LLVM lowers to whatever SIMD the processor has.

A vector holds singles, doubles, 32-bit integers or truth values. Floats take the usual operators, and integers can be
compared. A plain number stands for itself in every lane, and `vector[lane]` reads one lane.
No other module writes LLVM code.

Vectors are kept on a `line`, or on a `board` of lines. Both live on the stack of the function that makes them, so the
compiler knows that nothing else changes them, and can hold a short line in registers. They start out undefined.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from gops_solver.matrix.jit import target_features

# A vector of singles is one register. With more lanes than that, the lines of a tableau no longer fit the registers.
LANES = 16 if "+avx512f" in target_features() else 8
WIDTH = 17  # of a line and of a board: room for the rows or columns of any matrix, and one more

# Inside a kernel these are Numba's types, for which Python has no annotations. An `Array` is a NumPy array there.
Array = Any
Lanes = Any
Line = Any
Board = Any

_INT32 = ir.IntType(32)
_ELEMENTS = {
    types.float32: ir.FloatType(),
    types.float64: ir.DoubleType(),
    types.int32: _INT32,
    types.boolean: ir.IntType(1),
}


class _Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


class _Vectors(types.Type):
    """A line or a board: the address of its first vector."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vectors({dtype})")


_MASK = _Vector(types.boolean)


def _llvm(dtype: Any) -> Any:
    return ir.VectorType(_ELEMENTS[dtype], LANES)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _llvm(kind.dtype))


@register_model(_Vectors)
class _VectorsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vectors) -> None:
        super().__init__(manager, kind, _llvm(kind.dtype).as_pointer())


def _primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = intrinsic(typer)
    return compiled


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, _INT32(0))
    return builder.shuffle_vector(first, first, _llvm(types.int32)([0] * LANES))


def _converted(context: Any, builder: Any, value: Any, kind: Any, dtype: Any) -> Any:
    """A number, or a vector of any kind, as a vector of `dtype`. A mask gives 0 and 1."""
    wanted = _llvm(dtype)
    if not isinstance(kind, _Vector):
        return _spread(builder, context.cast(builder, value, kind, dtype))
    if kind.dtype == dtype:
        return value
    if kind == _MASK:
        return builder.select(value, wanted([1] * LANES), wanted([0] * LANES))
    if kind.dtype == types.int32:
        return builder.sitofp(value, wanted)
    if dtype == types.float64:
        return builder.fpext(value, wanted)
    return builder.fptrunc(value, wanted)


@_primitive
def like(_: Any, model: Any, value: Any) -> Any:
    """A number or a vector as a vector of the model's kind. The model is a vector, a line, a board or a NumPy type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _converted(context, builder, args[1], value, model.dtype)

    return _Vector(model.dtype)(model, value), emit


@_primitive
def lane_numbers(_: Any) -> Any:
    return _Vector(types.int32)(), lambda *_: _llvm(types.int32)(list(range(LANES)))


# Lines and boards


def _on_the_stack(count: int) -> Callable[..., Any]:
    @_primitive
    def make(_: Any, model: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = _llvm(model.dtype)
            with builder.goto_entry_block():
                room = builder.alloca(ir.ArrayType(vector, count))
            return builder.bitcast(room, vector.as_pointer())

        return _Vectors(model.dtype)(model), emit

    return make


line = _on_the_stack(WIDTH)
board = _on_the_stack(WIDTH * WIDTH)


@_primitive
def keep_loops_rolled(_: Any) -> Any:
    """Keep LLVM from unrolling this function's loops. Those of unknown length are short, and would only get slower.

    Indexing a line or a board does the same. So a function that fixes the sizes of inlined steps must not index one.
    """
    return types.void(), lambda context, builder, signature, args: builder.function.attributes.add("optsize")


def _slot(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of `line[j]` or `board[i, j]`. A board also takes `i * WIDTH + j` as one index."""
    builder.function.attributes.add("optsize")  # see `keep_loops_rolled`
    kind = signature.args[1]
    if isinstance(kind, types.BaseTuple):
        i, j = (context.cast(builder, builder.extract_value(args[1], at), kind[at], types.intp) for at in range(2))
        index = builder.add(builder.mul(i, i.type(WIDTH)), j)
    else:
        index = context.cast(builder, args[1], kind, types.intp)
    return builder.gep(args[0], [index], inbounds=True)


def _type_of_item(_: Any) -> Callable[..., Any]:
    def typer(holder: Any, index: Any) -> Any:
        if isinstance(holder, _Vectors):
            return _Vector(holder.dtype)
        return holder.dtype if isinstance(holder, _Vector) else None

    return typer


def _type_of_store(_: Any) -> Callable[..., Any]:
    return lambda holder, index, value: types.void if isinstance(holder, _Vectors) else None


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_slot(context, builder, signature, args), typ=_llvm(signature.args[0].dtype))


def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = _converted(context, builder, args[2], signature.args[2], signature.args[0].dtype)
    builder.store(vector, _slot(context, builder, signature, args))
    return context.get_dummy_value()


def _one_lane(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_element(*args)


type_callable(operator.getitem)(_type_of_item)
type_callable(operator.setitem)(_type_of_store)
lower_builtin(operator.getitem, _Vectors, types.Any)(_load)
lower_builtin(operator.setitem, _Vectors, types.Any, types.Any)(_store)
lower_builtin(operator.getitem, _Vector, types.Integer)(_one_lane)


# NumPy arrays, which must be contiguous. No bounds are checked.


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Of `array.flat[start]`, for a primitive whose first arguments are those two."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(data, [args[1]], inbounds=True)


@_primitive
def read(_: Any, array: Any, start: Any) -> Any:
    """The LANES numbers from `array.flat[start]` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = _llvm(array.dtype)
        address = builder.bitcast(_address(context, builder, signature, args), vector.as_pointer())
        return builder.load(address, align=1, typ=vector)

    return _Vector(array.dtype)(array, types.intp), emit


@_primitive
def write(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """Store a vector from `array.flat[start]` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), _llvm(array.dtype).as_pointer())
        builder.store(_converted(context, builder, args[2], vector, array.dtype), address, align=1)

    return types.void(array, types.intp, vector), emit


@_primitive
def gather(_: Any, array: Any, start: Any, offsets: Any) -> Any:
    """`array.flat[start + offsets[lane]]` in each lane. No offset may be negative.

    It loads one number at a time, which beats the gather instruction of AMD's processors.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = _address(context, builder, signature, args)
        gathered = _llvm(array.dtype)(None)
        for lane in map(_INT32, range(LANES)):
            offset = builder.zext(builder.extract_element(args[2], lane), ir.IntType(64))
            number = builder.load(builder.gep(first, [offset], inbounds=True), typ=_ELEMENTS[array.dtype])
            gathered = builder.insert_element(gathered, number, lane)
        return gathered

    return _Vector(array.dtype)(array, types.intp, offsets), emit


@_primitive
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Ask for `array.flat[start]` to be brought into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), ir.IntType(8).as_pointer())
        arguments = [address, _INT32(0), _INT32(3), _INT32(1)]  # for reading, into the nearest cache, as data
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)

    return types.void(array, types.intp), emit


# Arithmetic


@_primitive
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    kind = no if isinstance(no, _Vector) else yes

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        choices = (_converted(context, builder, args[at], signature.args[at], kind.dtype) for at in (1, 2))
        return builder.select(args[0], *choices)

    return kind(_MASK, yes, no), emit


@_primitive
def count_lanes(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(builder.zext(builder.bitcast(args[0], ir.IntType(LANES)), ir.IntType(64)))

    return types.int64(_MASK), emit


def _define(symbol: Any, operation: Callable[..., Any], result: _Vector | None = None) -> None:
    """Let `symbol(x, y)` work on vectors. If the two differ in kind, y is converted to that of x."""

    def leading(x: Any, y: Any) -> Any:
        return next((kind for kind in (x, y) if isinstance(kind, _Vector)), None)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        dtype = leading(*signature.args).dtype
        return operation(builder, *(_converted(context, builder, args[at], signature.args[at], dtype) for at in (0, 1)))

    type_callable(symbol)(lambda _: lambda x, y: leading(x, y) and (result or leading(x, y)))
    for operands in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
        lower_builtin(symbol, *operands)(emit)


def _compare(builder: Any, relation: str, x: Any, y: Any) -> Any:
    return (builder.icmp_signed if x.type.element == _INT32 else builder.fcmp_ordered)(relation, x, y)


def least(x: Lanes, y: Lanes) -> Lanes:
    """The smaller in each lane, and y where either is NaN, as the processor's own instruction has it."""


def most(x: Lanes, y: Lanes) -> Lanes:
    """The larger in each lane, and y where either is NaN."""


_FUSED = ["contract"]  # a product and a sum may become one instruction

_define(least, lambda builder, x, y: builder.select(_compare(builder, "<", x, y), x, y))
_define(most, lambda builder, x, y: builder.select(_compare(builder, ">", x, y), x, y))
_define(operator.add, lambda builder, x, y: builder.fadd(x, y, flags=_FUSED))
_define(operator.iadd, lambda builder, x, y: builder.fadd(x, y, flags=_FUSED))
_define(operator.sub, lambda builder, x, y: builder.fsub(x, y, flags=_FUSED))
_define(operator.isub, lambda builder, x, y: builder.fsub(x, y, flags=_FUSED))
_define(operator.mul, lambda builder, x, y: builder.fmul(x, y, flags=_FUSED))
_define(operator.truediv, lambda builder, x, y: builder.fdiv(x, y))
_define(operator.lt, lambda builder, x, y: _compare(builder, "<", x, y), _MASK)
_define(operator.gt, lambda builder, x, y: _compare(builder, ">", x, y), _MASK)
_define(operator.eq, lambda builder, x, y: _compare(builder, "==", x, y), _MASK)
