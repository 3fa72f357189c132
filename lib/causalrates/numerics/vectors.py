"""Eight numbers at a time, for inner loops that are too short for the compiler's own vectorising to pay.

Inside a kernel, `load` gives a vector. It takes +, − and * with another or with a number of its type. LLVM turns that
into whatever instructions the processor has, and the bits are the same on all. No bounds are checked.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from causalrates.numerics.jit import helper, instruction

WIDTH = 8


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Vector({dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), WIDTH))


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), places))


def _as_vector(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    blank = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    return _shuffled(builder, builder.insert_element(blank, value, cgutils.int32_t(0)), [0] * WIDTH)


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def result_type(context: Any) -> Any:
        return lambda a, b: a if isinstance(a, Vector) and b in (a, a.dtype) else None

    @lower_builtin(operation, Vector, types.Any)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        prefix = "f" if signature.return_type.dtype == types.float64 else ""
        return getattr(builder, prefix + instruction)(*(_as_vector(builder, value) for value in arguments))


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(Vector(array_type.dtype)).as_pointer())


@instruction
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """array.flat[index : index + WIDTH], of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=1)

    return (Vector(array.dtype)(array, types.int64), emit) if array.layout == "C" else None


@instruction
def store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=1)

    return (types.void(array, types.int64, Vector(array.dtype)), emit) if array.layout == "C" else None


@instruction
def zeros(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_vector(builder, ir.DoubleType()(0.0))

    return Vector(types.float64)(), emit


@instruction
def sum_of(typing_context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (sums,) = arguments
        for step in (4, 2, 1):
            sums = builder.fadd(sums, _shuffled(builder, sums, [place ^ step for place in range(WIDTH)]))
        return builder.extract_element(sums, cgutils.int32_t(0))

    return types.float64(Vector(types.float64)), emit


@instruction
def powers_of_two(typing_context: Any, exponents: Any) -> Any:
    """`elementary.power_of_two` of each."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero, bias, mantissa_bits = (_as_vector(builder, ir.IntType(64)(value)) for value in (0, 1023, 52))
        biased = builder.add(arguments[0], bias)
        bits = builder.shl(builder.select(builder.icmp_signed(">", biased, zero), biased, zero), mantissa_bits)
        return builder.bitcast(bits, context.get_value_type(signature.return_type))

    return Vector(types.float64)(Vector(types.int64)), emit


@helper
def aligned(size: int) -> np.ndarray:
    """Zeros whose vectors do not straddle lines of the cache, which would halve their speed."""
    room = np.zeros(size + WIDTH)
    start = (-np.int64(room.ctypes.data) // room.itemsize) % WIDTH
    return room[start : start + size]
