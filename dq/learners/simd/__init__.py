"""SIMD: a vector of eight floats, its lanes, that compiled code treats as one number.

numba vectorises long loops by itself, but not a short one across metrics or models. A vector takes
`+ - * /`, `abs`, `max` and `round` (halves to even). Any processor will do, wide or narrow. This is
written with numba's extension API, and is the only code in dq that speaks to LLVM.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

from dq.measures import Floats

WIDTH = 8
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    """The type that numba knows lanes by."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zeros(rows: int, columns: int) -> Floats:
    """A table whose rows are padded to whole lanes, none of which straddles two cache lines."""
    columns += -columns % WIDTH
    spacious = np.zeros(rows * columns + WIDTH)
    skipped = -(spacious.ctypes.data // 8) % WIDTH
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
def at_least_zero(_: Any, lanes: Any) -> Any:
    """1 in each lane that is not negative, and 0 in the others."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.uitofp(builder.fcmp_ordered(">=", arguments[0], _VECTOR(None)), _VECTOR)

    return _LANES(lanes), write


def _address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    first = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(first, _VECTOR.as_pointer())


def _define(operation: Any, count: int, write: Callable[..., Any]) -> None:
    """Let `operation` take one lanes or two. `write` gets an LLVM builder and the operands."""
    typer = (
        (lambda a: _LANES if a == _LANES else None)
        if count == 1
        else (lambda a, b: _LANES if a == b == _LANES else None)
    )
    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, *[_Lanes] * count)(
        lambda context, builder, signature, operands: write(builder, *operands)
    )


def _builtin(name: str, builder: Any, lanes: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{WIDTH}f64", fnty=kind)
    return builder.call(function, [lanes])


_define(operator.add, 2, partial(ir.IRBuilder.fadd, flags=["contract"]))
_define(operator.mul, 2, partial(ir.IRBuilder.fmul, flags=["contract"]))
_define(operator.sub, 2, ir.IRBuilder.fsub)
_define(operator.truediv, 2, ir.IRBuilder.fdiv)
_define(max, 2, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(abs, 1, partial(_builtin, "fabs"))
_define(round, 1, partial(_builtin, "rint"))
