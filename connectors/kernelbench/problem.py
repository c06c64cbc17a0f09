"""Read a problem's inputs from its syntax tree. Its code is never run."""

import ast
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from connectors.conventions import dtype_name
from connectors.errors import BadInput
from connectors.kernelbench.constants import Axis, Constants, Unknown, Value, plain, unreadable
from connectors.parsing import check_size

MAX_PROBLEM_BYTES = 256 * 2**10
MAX_DIMENSIONS = 64
GENERATORS = ("rand", "randn", "randint")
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


class Input(NamedTuple):
    name: str
    dimensions: list[int | str]
    """Axes by name, other dimensions by size."""
    shape: list[int]
    dtype: str


@dataclass
class Problem:
    inputs: list[Input] = field(default_factory=list)
    axes: dict[str, int] = field(default_factory=dict)
    scalars: dict[str, float] = field(default_factory=dict)


def read_problem(source: bytes) -> Problem:
    check_size(len(source), MAX_PROBLEM_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read_module(ast.parse(source))
    except (SyntaxError, ValueError) as error:
        raise BadInput(f"not valid Python: {error}") from None
    except (RecursionError, MemoryError):
        raise BadInput("nested too deeply") from None


class _TypeAliases(ast.NodeTransformer):
    """Spells out a name such as `DTYPE = torch.bfloat16`, if nothing else assigns it."""

    def __init__(self, tree: ast.Module) -> None:
        names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
        assignments = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        self._values: dict[str, ast.expr] = {}
        for statement in tree.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) if assignments[name] == 1:
                    if _torch_attribute(value):
                        self._values[name] = value

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._values.get(node.id, node)


def _read_module(tree: ast.Module) -> Problem:
    module = Constants()
    for statement in tree.body:
        module.execute(statement)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if "get_inputs" not in functions:
        raise BadInput("it has no get_inputs function")
    _TypeAliases(tree).visit(functions["get_inputs"])
    problem = Problem()
    _read_inputs(functions["get_inputs"], Constants(module), problem)
    if not problem.inputs:
        raise BadInput("get_inputs makes no tensor with torch.rand, randn or randint")
    if "get_init_inputs" in functions:
        _read_scalars(functions["get_init_inputs"], Constants(module), problem)
    return problem


def _read_inputs(function: ast.FunctionDef, scope: Constants, problem: Problem) -> None:
    number = 0
    for statement in function.body:
        parents = {c: node for node in ast.walk(statement) for c in ast.iter_child_nodes(node)}
        for call in _generator_calls(statement):
            number += 1
            _require_straight_line(call, parents)
            variable = _variable_started_by(call, statement)
            shape = _shape(call, scope)
            if variable:
                scope.shapes[variable] = shape
            if shape:
                name = variable.lower() if variable else f"input_{number}"
                _add_input(problem, name, shape, _dtype(call, parents), call)
        scope.execute(statement)


def _generator_calls(statement: ast.stmt) -> list[ast.Call]:
    calls = []
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Attribute(ast.Name("torch"), name)) if name in GENERATORS:
                calls.append(node)
    return sorted(calls, key=lambda call: (call.lineno, call.col_offset))


def _require_straight_line(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> None:
    branching = ast.For | ast.While | ast.If | ast.IfExp | ast.ListComp | ast.GeneratorExp
    while node in parents:
        node = parents[node]
        if isinstance(node, branching):
            raise unreadable("the number of inputs in", node)


def _variable_started_by(call: ast.Call, statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            if value and (value.lineno, value.col_offset) == (call.lineno, call.col_offset):
                return name
    return None


def _is_randint(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and call.func.attr == "randint"


def _shape(call: ast.Call, scope: Constants) -> tuple[Value, ...]:
    named = [keyword.value for keyword in call.keywords if keyword.arg == "size"]
    match scope.sequence(named or (call.args[-1:] if _is_randint(call) else call.args)):
        case (tuple(shape),) | tuple(shape) if len(shape) <= MAX_DIMENSIONS:
            return shape
    raise unreadable("the shape of", call)


def _add_input(
    problem: Problem, name: str, shape: tuple[Value, ...], dtype: str, call: ast.Call
) -> None:
    if any(name == earlier.name for earlier in problem.inputs):
        raise BadInput(f"two inputs are both called {name}")
    dimensions: list[int | str] = []
    sizes = []
    for dimension in shape:
        size = plain(dimension)
        if isinstance(size, Unknown):
            raise unreadable("the dimension", size.expression)
        if type(size) is not int or size < 0:
            raise BadInput(f"line {call.lineno}: a dimension is not a whole number from 0 up")
        # Of two names that differ only in case, the second cannot be an axis of its own.
        if isinstance(dimension, Axis) and problem.axes.setdefault(dimension.name, size) == size:
            dimensions.append(dimension.name)
        else:
            dimensions.append(size)
        sizes.append(size)
    problem.inputs.append(Input(name, dimensions, sizes, dtype))


def _chained_methods(
    call: ast.Call, parents: dict[ast.AST, ast.AST]
) -> Iterator[tuple[str, ast.Call]]:
    while isinstance(attribute := parents.get(call), ast.Attribute) and isinstance(
        method := parents.get(attribute), ast.Call
    ):
        yield attribute.attr, method
        call = method


def _dtype(call: ast.Call, parents: dict[ast.AST, ast.AST]) -> str:
    dtype = _stated_dtype(call) or ("int64" if _is_randint(call) else "float32")
    for name, method in _chained_methods(call, parents):
        if name in ("to", "type"):
            positional = [found for node in method.args if (found := _torch_attribute(node))]
            dtype = _stated_dtype(method) or (positional[-1] if positional else dtype)
        else:
            dtype = CASTS.get(name, dtype)
    return dtype_name(CASTS.get(dtype, dtype))


def _stated_dtype(call: ast.Call) -> str | None:
    for keyword in call.keywords:
        if keyword.arg == "dtype":
            if dtype := _torch_attribute(keyword.value):
                return dtype
            raise unreadable("the type", keyword.value)
    return None


def _torch_attribute(node: ast.expr) -> str | None:
    match node:
        case ast.Attribute(ast.Name("torch"), name):
            return name
    return None


def _read_scalars(function: ast.FunctionDef, scope: Constants, problem: Problem) -> None:
    for statement in function.body:
        match statement:
            case ast.Return(ast.List(items) | ast.Tuple(items)):
                for item in items:
                    if isinstance(item, ast.Name) and item.id.lower() not in problem.axes:
                        value = plain(scope.evaluate(item))
                        if isinstance(value, int | float) and not isinstance(value, bool):
                            problem.scalars[item.id.lower()] = value
        scope.execute(statement)
