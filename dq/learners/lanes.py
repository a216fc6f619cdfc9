"""Eight floats that compiled code treats as one number, in the processor's vector registers.

numba vectorises long loops by itself, but not a short one across metrics or models. Lanes can be
added, subtracted, multiplied and divided. With narrower registers, each operation becomes several.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from dq.learners.compiler import step
from dq.measures import Floats

WIDTH = 8
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    """The type that numba knows lanes by."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@step
def zeros(rows: int, columns: int) -> Floats:
    """A table whose rows are padded to whole lanes, none of which straddles two cache lines."""
    columns += -columns % WIDTH
    spacious = np.zeros(rows * columns + WIDTH, np.float64)
    skipped = -np.int64(spacious.ctypes.data // 8) % WIDTH
    return spacious[skipped : skipped + rows * columns].reshape(rows, columns)


@intrinsic
def load(_: Any, row: Any) -> Any:
    """The first floats of a contiguous array."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, row, arguments[0]), align=8, typ=_VECTOR)

    return _LANES(row), write


@intrinsic
def store(_: Any, row: Any, lanes: Any) -> Any:
    """Overwrite the first floats of a contiguous array."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[1], _address(context, builder, row, arguments[0]), align=8)

    return types.none(row, lanes), write


@intrinsic
def fill(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _VECTOR(ir.Undefined)
        for lane in range(WIDTH):
            lanes = builder.insert_element(lanes, arguments[0], ir.IntType(32)(lane))
        return lanes

    return _LANES(types.float64), write


@intrinsic
def rint(_: Any, lanes: Any) -> Any:
    """The nearest whole numbers, halves to even."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.rint.v{WIDTH}f64")
        return builder.call(function, arguments)

    return _LANES(lanes), write


@intrinsic
def at_least_zero(_: Any, lanes: Any) -> Any:
    """1 in each lane that is not negative, and 0 in the others."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.uitofp(builder.fcmp_ordered(">=", arguments[0], _VECTOR(None)), _VECTOR)

    return _LANES(lanes), write


def _address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    first = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(first, _VECTOR.as_pointer())


def _define(operation: Any, instruction: Any) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _Lanes, _Lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
