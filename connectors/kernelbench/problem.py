"""Read a problem's inputs from its syntax tree. Its code is never run."""

import ast
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

from connectors.conventions import dtype_name
from connectors.errors import BadInput
from connectors.kernelbench.constants import Axis, Constants, plain
from connectors.kernelbench.tensors import Tracer
from connectors.kernelbench.torch import Known, Plain, Tensor
from connectors.parsing import check_size

MAX_PROBLEM_BYTES = 256 * 2**10


class Input(NamedTuple):
    name: str
    dimensions: list[int | str]
    """Axes by name, other dimensions by size."""
    shape: list[int]
    dtype: str


@dataclass
class Problem:
    inputs: list[Input] = field(default_factory=list)
    """As the manifests have them: each tensor that get_inputs makes, in source order."""
    axes: dict[str, int] = field(default_factory=dict)
    scalars: dict[str, float] = field(default_factory=dict)
    returned: list[Input] = field(default_factory=list)
    """The tensors that it returns, in that order and as they are by then."""
    has_unread_inputs: bool = False
    """Whether only running the code would tell all that it returns."""


def read_problem(source: bytes) -> Problem:
    """An input that cannot be read is left out."""
    check_size(len(source), MAX_PROBLEM_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read_module(ast.parse(source))
    except (SyntaxError, ValueError) as error:
        raise BadInput(f"not valid Python: {error}") from None
    except (RecursionError, MemoryError):
        raise BadInput("nested too deeply") from None


def _read_module(tree: ast.Module) -> Problem:
    module = Constants()
    for statement in tree.body:
        module.execute(statement)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if "get_inputs" not in functions:
        raise BadInput("it has no get_inputs function")
    problem = Problem()
    tracer = Tracer(tree, functions["get_inputs"], Constants(module))
    _read_inputs(functions["get_inputs"], tracer, problem)
    if any(getattr(node, "attr", None) == "set_default_dtype" for node in ast.walk(tree)):
        problem.has_unread_inputs = True
    if "get_init_inputs" in functions:
        _read_scalars(functions["get_init_inputs"], Constants(module), problem)
    return problem


def _read_inputs(function: ast.FunctionDef, tracer: Tracer, problem: Problem) -> None:
    names: dict[ast.Call, str] = {}
    taken = {""}
    returned: Known = None
    for statement in function.body:
        tracer.forget_changed(statement)
        parents = {c: node for node in ast.walk(statement) for c in ast.iter_child_nodes(node)}
        calls = [node for node in parents if isinstance(node, ast.Call) and tracer.maker_of(node)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            variable = (_variable_started_by(call, statement) or "").lower()
            names[call] = f"input_{len(names) + 1}" if variable in taken else variable
            taken.add(variable)
            tensor = tracer.make(call) if _is_run_once(call, parents) else None
            if tensor and tensor.shape:
                tensor = _after_chained_casts(tensor, tracer, parents)
                problem.inputs.append(_input(names[call], tensor, problem.axes))
        if isinstance(statement, ast.Return):
            returned = tracer.evaluate(statement.value) if statement.value else None
            break
        tracer.execute(statement)
    returns = sum(isinstance(node, ast.Return) for node in ast.walk(function))
    for value in returned if isinstance(returned, list) and returns == 1 else [None]:
        if isinstance(value, Tensor):
            problem.returned.append(_input(names[value.maker], value, problem.axes))
        elif not all(isinstance(v, Plain) for v in (value if isinstance(value, list) else [value])):
            problem.has_unread_inputs = True


def _is_run_once(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    branching = ast.If | ast.IfExp | ast.FunctionDef | ast.Lambda
    repeating = ast.For | ast.While | ast.ListComp | ast.GeneratorExp | ast.DictComp
    while node in parents:
        node = parents[node]
        if isinstance(node, branching | repeating):
            return False
    return True


def _variable_started_by(call: ast.Call, statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            if value and (value.lineno, value.col_offset) == (call.lineno, call.col_offset):
                return name
    return None


def _after_chained_casts(tensor: Tensor, tracer: Tracer, parents: dict[ast.AST, ast.AST]) -> Tensor:
    call, dtype = tensor.maker, tensor.dtype
    while isinstance(attribute := parents.get(call), ast.Attribute) and isinstance(
        method := parents.get(attribute), ast.Call
    ):
        call, dtype = method, tracer.cast(attribute.attr, method, dtype) or dtype
    return tensor._replace(dtype=dtype)


def _input(name: str, tensor: Tensor, axes: dict[str, int]) -> Input:
    dimensions: list[int | str] = []
    sizes = [size for dimension in tensor.shape if isinstance(size := plain(dimension), int)]
    for dimension, size in zip(tensor.shape, sizes, strict=True):
        # Of two names that differ only in case, the second cannot be an axis of its own.
        if isinstance(dimension, Axis) and axes.setdefault(dimension.name, size) == size:
            dimensions.append(dimension.name)
        else:
            dimensions.append(size)
    return Input(name, dimensions, sizes, dtype_name(tensor.dtype))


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
