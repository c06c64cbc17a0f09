"""What the problem reader knows of PyTorch: its names, and its rules for shapes and types."""

import ast
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from connectors.kernelbench.constants import Value, plain


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MAX_DIMENSIONS = 64
_FILLERS = ("rand", "randn", "randint", "ones", "zeros", "empty", "full")
MAKERS = (*_FILLERS, *(f"{name}_like" for name in _FILLERS), "arange", "tensor")
# Those of which one draw is one fp32 number.
DISTRIBUTIONS = _words("""
    Bernoulli Beta Binomial Cauchy Chi2 Exponential Gamma Geometric Gumbel HalfCauchy HalfNormal
    Laplace LogNormal Normal Pareto Poisson StudentT Uniform Weibull
""")
SHAPE_KEEPERS = _words("""
    abs bernoulli clone contiguous cpu cuda detach exponential fill flip masked_fill neg normal
    pin_memory random relu requires_grad sign tril triu uniform zero
""")
# These keep the type only of a floating-point tensor.
FLOAT_FUNCTIONS = _words("""
    clamp clip cos cumsum exp gelu leaky_relu log log_softmax normalize round sigmoid silu sin
    softmax softplus sqrt tanh
""")
BROADCASTERS = _words("clamp clip masked_fill normal")
FLOATS = ("float16", "bfloat16", "float32", "float64")
CASTS = {
    "float": "float32",
    "half": "float16",
    "bfloat16": "bfloat16",
    "double": "float64",
    "bool": "bool",
    "byte": "uint8",
    "char": "int8",
    "short": "int16",
    "int": "int32",
    "long": "int64",
}


class Tensor(NamedTuple):
    shape: tuple[Value, ...]
    dtype: str
    maker: ast.Call
    """The call that it stems from."""


class Plain(NamedTuple):
    """Known to be no tensor."""

    value: object = None


Known = Tensor | Plain | list["Known"] | None


def last_name(node: ast.expr) -> str | None:
    """Such as Pareto, for `torch.distributions.Pareto(1, 3)`."""
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return None


def keyword_of(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def type_of(numbers: Iterable[Value]) -> str | None:
    """That of a tensor made of these numbers."""
    kinds = {type(plain(number)) for number in numbers}
    if not kinds <= {bool, int, float}:
        return None
    return "bool" if kinds == {bool} else "int64" if kinds - {bool} == {int} else "float32"


def arange_shape(bounds: Value, call: ast.Call) -> Value:
    if not isinstance(bounds, tuple) or any(keyword_of(call, name) for name in ("end", "step")):
        return None
    match [plain(bound) for bound in bounds]:
        case [int()]:
            return bounds
        case [int(start), int(end)]:
            return (end - start,)
        case [int(start), int(end), int(step)] if step:
            return (-((start - end) // step),)
    return None


def literal(value: Value) -> tuple[tuple[Value, ...], str | None] | None:
    shape: list[Value] = []
    items = [value]
    while items and len(rows := [item for item in items if isinstance(item, tuple)]) == len(items):
        if len({len(row) for row in rows}) > 1 or len(shape) == MAX_DIMENSIONS:
            return None
        shape.append(len(rows[0]))
        # By identity, since constants that nest themselves would multiply.
        items = list({id(item): item for row in rows for item in row}.values())
    dtype = type_of(items)
    return None if dtype is None else (tuple(shape), dtype)


def combined(left: Known, op: ast.AST, right: Known) -> Tensor | None:
    """The result of an elementwise operator, where no two tensors' types must be reconciled."""
    match left, right:
        case Tensor() as one, Tensor() as other:
            one, other = (one, other) if one.shape else (other, one)
            shape = broadcast(one.shape, other.shape)
            if shape is None or not (
                one.dtype == other.dtype or (one.dtype in FLOATS and one.shape and not other.shape)
            ):
                return None
            tensor, is_float = one._replace(shape=shape), False
        case (Tensor() as tensor, Plain(number)) | (Plain(number), Tensor() as tensor):
            if number is None and tensor.dtype not in FLOATS:
                return None
            if tensor.dtype == "bool" and type(number) is int:
                tensor = tensor._replace(dtype="int64")
            is_float = isinstance(number, float)
        case _:
            return None
    is_promoted = tensor.dtype not in FLOATS and (is_float or isinstance(op, ast.Div))
    return tensor._replace(dtype="float32") if is_promoted else tensor


def broadcast(one: tuple[Value, ...], other: tuple[Value, ...]) -> tuple[Value, ...] | None:
    pairs = list(zip_longest(one[::-1], other[::-1], fillvalue=1))[::-1]
    if any(len({plain(a), plain(b)} - {1}) > 1 for a, b in pairs):
        return None
    return tuple(b if a == 1 or plain(a) == 1 != plain(b) else a for a, b in pairs)
