"""SIMD vectors for numba, which has none of its own.

Each is a plain LLVM vector, so the same code becomes AVX-512, AVX2 or NEON instructions.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

CACHE_LINE = 16  # floats
NARROW = 8  # lanes of the vector that `sums` returns

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# The kernel keeps twelve wide vectors in registers, and this is the most that fits.
WIDE = 32 if "+avx512f" in _FEATURES else 8

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FAST = ("fast",)

Lanes = Any  # exists only inside compiled code


class LanesType(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Lanes({count})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(_FLOAT, lanes.count))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A pointer to matrix[row, column], the first three arguments of a call."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, args[0])
    index = [context.cast(builder, args[at], signature.args[at], types.intp) for at in (1, 2)]
    return cgutils.get_item_pointer(context, builder, kind, matrix, index)


def _pick(builder: Any, left: Any, right: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_INT, len(lanes))(lanes))


@intrinsic(prefer_literal=True)
def load(_: Any, matrix: Any, row: Any, column: Any, count: Any) -> Any:
    """matrix[row, column : column + count]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = context.get_value_type(signature.return_type).as_pointer()
        start = _address(context, builder, signature, args)
        return builder.load(builder.bitcast(start, pointer), align=4)

    return LanesType(count.literal_value)(matrix, row, column, count), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """matrix[row, column : column + len(lanes)] = lanes"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = _address(context, builder, signature, args)
        builder.store(args[3], builder.bitcast(start, args[3].type.as_pointer()), align=4)

    return types.void(matrix, row, column, lanes), emit


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Starts to fetch the cache line at matrix[row, column], for writing."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = _address(context, builder, signature, args)
        kind = ir.FunctionType(ir.VoidType(), [start.type, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(fetch, [start, _INT(1), _INT(3), _INT(1)])

    return types.void(matrix, row, column), emit


@intrinsic(prefer_literal=True)
def spread(_: Any, value: Any, count: Any) -> Any:
    """One number in each of `count` lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        single = builder.insert_element(ir.VectorType(_FLOAT, 1)(None), args[0], _INT(0))
        return _pick(builder, single, single, [0] * count.literal_value)

    return LanesType(count.literal_value)(types.float32, count), emit


@intrinsic
def sums(_: Any, vectors: Any) -> Any:
    """A narrow vector whose lane i is the sum of vectors[i], and 0 past the last of them.

    Folding the vectors in pairs takes a third of the instructions of one sum at a time.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def fold(left: Any, right: Any, count: int, run: int) -> Any:
            low = [lane for lane in range(count) if lane % run < run // 2]
            high = [lane + run // 2 for lane in low]
            halves = (_pick(builder, left, right, lanes) for lanes in (low, high))
            return builder.fadd(*halves, flags=_FAST)

        parts = cgutils.unpack_tuple(builder, args[0])
        parts += [parts[0].type(None)] * (NARROW - len(parts))
        run = parts[0].type.count  # how many lanes still belong to one sum
        while run > CACHE_LINE:
            parts, run = [fold(part, part, run, run) for part in parts], run // 2
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts, run = [fold(a, b, 2 * a.type.count, run) for a, b in pairs], run // 2
        total = parts[0]
        while run > 1:
            total, run = fold(total, total, total.type.count, run), run // 2
        return total

    return LanesType(NARROW)(vectors), emit


def _lane_by_lane(function: Callable[..., Any], build: Callable[..., Any]) -> None:
    """Lets compiled code call `function` on two vectors."""

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, args: build(builder, *args)

    @overload(function)
    def choose(a: Any, b: Any) -> Any:
        def call(a: Any, b: Any) -> Any:
            return apply(a, b)

        return call if isinstance(a, LanesType) and a == b else None


_lane_by_lane(operator.add, lambda build, a, b: build.fadd(a, b, flags=_FAST))
_lane_by_lane(operator.sub, lambda build, a, b: build.fsub(a, b, flags=_FAST))
_lane_by_lane(operator.mul, lambda build, a, b: build.fmul(a, b, flags=_FAST))
_lane_by_lane(operator.truediv, lambda build, a, b: build.fdiv(a, b))
_lane_by_lane(min, lambda build, a, b: build.select(build.fcmp_ordered("<", a, b), a, b))
_lane_by_lane(max, lambda build, a, b: build.select(build.fcmp_ordered(">", a, b), a, b))
