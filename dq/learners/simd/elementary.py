"""The logarithm and the normal distribution function, in arithmetic alone.

A loop that calls the C library handles one number at a time; a loop over these handles a vector
register of them. Both are good to 12 digits.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from dq.learners.compiler import inline_step
from dq.measures import Floats

_LN_2 = math.log(2)
_FRACTION_BITS = 52
_ONE = int(np.float64(1).view(np.int64))
_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_FARTHEST = 21.0  # The tail beyond is below 1e-97, far under the least likelihood.
_BEND = 5.0


def _fitted(function: Callable[[float], float], end: float, degree: int) -> Floats:
    """The coefficients, lowest first, of a polynomial close to `function` from 0 to `end`."""
    series = Chebyshev.interpolate(np.vectorize(function), degree, domain=[0, end])
    return np.array(series.convert(kind=Polynomial).coef, np.float64)


def _tail_slope(u: float) -> float:
    """What `phi` needs at `u = z / (z + _BEND)`, in which the tail is nearly a polynomial."""
    z = _BEND * u / (1 - u)
    return (math.erfc(z / math.sqrt(2)) * math.exp(z * z / 2) - 1) / u


_TAIL = _fitted(_tail_slope, _FARTHEST / (_FARTHEST + _BEND), 15)
_EXP = _fitted(math.exp, _LN_2, 11)
_ATANH = 1 / np.arange(1.0, 16, 2)


@inline_step
def _cubic(c: Floats, i: int, x: float) -> float:
    return float(c[i] + x * (c[i + 1] + x * (c[i + 2] + x * c[i + 3])))


@inline_step
def _polynomial(c: Floats, x: float) -> float:
    """Of 8, 12 or 16 coefficients. A loop here would stop the caller's from being vectorised."""
    x4 = (x * x) * (x * x)
    total = _cubic(c, len(c) - 8, x) + x4 * _cubic(c, len(c) - 4, x)
    if len(c) >= 12:
        total = _cubic(c, len(c) - 12, x) + x4 * total
    if len(c) == 16:
        total = _cubic(c, 0, x) + x4 * total
    return total


@inline_step
def _exp(x: float) -> float:
    twos = np.floor(x * (1 / _LN_2))
    power = np.int64(_ONE + (np.int64(twos) << _FRACTION_BITS)).view(np.float64)
    return float(power * _polynomial(_EXP, x - twos * _LN_2))


@inline_step
def log(x: float) -> float:
    """The natural logarithm of a positive number."""
    bits = np.float64(x).view(np.int64)
    twos = (bits - _ROOT_HALF) >> _FRACTION_BITS
    rest = np.int64(bits - (twos << _FRACTION_BITS)).view(np.float64)
    ratio = (rest - 1) / (rest + 1)
    return float(twos * _LN_2 + 2 * ratio * _polynomial(_ATANH, ratio * ratio))


@inline_step
def phi(z: float) -> float:
    """The chance that a standard normal variable is below `z`."""
    far = abs(z) if abs(z) < _FARTHEST else _FARTHEST
    u = far / (far + _BEND)
    tail = 0.5 * _exp(-0.5 * far * far) * (1 + u * _polynomial(_TAIL, u))
    return 1 - tail if z > 0 else tail
