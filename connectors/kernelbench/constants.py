"""Work out a problem's constants from its syntax tree, in bounded time and space."""

import ast
import operator
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from connectors.kernelbench.aliases import Aliases, names_assigned_in
from connectors.parsing import MAX_SAFE_INTEGER

MAX_SEQUENCE = 1024
MAX_EXPONENT = 64
OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


@dataclass(frozen=True)
class Axis:
    """An integer that was reached through a module-level name."""

    name: str
    size: int


Value = bool | int | float | Axis | tuple["Value", ...] | None
"""None is a value that only running the code would tell."""


def plain(value: Value) -> Value:
    return value.size if isinstance(value, Axis) else value


class Constants:
    """The names of one scope: the module's, or with `module` given, a function's."""

    def __init__(self, module: "Constants | None" = None) -> None:
        self._module = module
        self._values: dict[str, Value] = {}
        self.shapes: dict[str, tuple[Value, ...]] = {}
        self._aliases: Aliases = deepcopy(module._aliases) if module else Aliases()

    def forget_changed(self, statement: ast.stmt) -> set[str]:
        """Forget the lists that the statement may change in place, by whatever name. Returns all
        the names that it may reach."""
        names = self._aliases.changed_by(statement, self.shapes)
        # `shape += [2]` is worked out for that name itself.
        own = statement.target if isinstance(statement, ast.AugAssign) else None
        for name in names - {getattr(own, "id", None)}:
            if isinstance(self._look_up(name), tuple):
                self._values[name] = None
        return names

    def execute(self, statement: ast.stmt) -> None:
        self.forget_changed(statement)
        self.assign(statement)

    def assign(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self._bind(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._bind(target, self.evaluate(value))
            case ast.AugAssign(ast.Name() as target, op, value):
                self._bind(target, self.evaluate(ast.BinOp(target, op, value)))
            case ast.FunctionDef() | ast.ClassDef():
                pass
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), _, []):
                pass
            case _:
                self._forget(statement)

    def _bind(self, target: ast.expr, value: Value) -> None:
        match target, value:
            case ast.Name(name), _:
                self._values[name] = plain(value) if self._module is None else value
            case ast.Tuple(names) | ast.List(names), tuple(items) if len(names) == len(items):
                for name_node, item in zip(names, items, strict=True):
                    self._bind(name_node, item)
            case _:
                self._forget(target)

    def _forget(self, node: ast.AST) -> None:
        """A name that a branch, a loop or a method may change is no longer a constant."""
        self._values |= dict.fromkeys(names_assigned_in(node))

    def evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(bool() | int() | float() as number):
                return _bounded(number)
            case ast.Name(name):
                return self._look_up(name)
            case ast.Tuple(items) | ast.List(items):
                return self.sequence(items)
            case ast.Call(ast.Attribute(ast.Name("torch"), "Size"), [sizes]):
                return self.evaluate(sizes)
            case ast.UnaryOp(op, operand):
                return _calculate(op, plain(self.evaluate(operand)))
            case ast.BinOp(left, op, right):
                return _calculate(op, plain(self.evaluate(left)), plain(self.evaluate(right)))
            case ast.Attribute(ast.Name(name), "shape") | ast.Call(
                ast.Attribute(ast.Name(name), "size"), []
            ):
                return self.shapes.get(name)
            case ast.Subscript(container, index):
                match self.evaluate(container), plain(self.evaluate(index)):
                    case tuple(values), int(position) if -len(values) <= position < len(values):
                        return plain(values[position])
        return None

    def _look_up(self, name: str) -> Value:
        if self._module is not None:
            return self._values[name] if name in self._values else self._module._look_up(name)
        value = self._values.get(name)
        return Axis(name.lower(), value) if type(value) is int else value

    def sequence(self, nodes: Iterable[ast.expr]) -> Value:
        items: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self.evaluate(node))
            elif isinstance(spread := self.evaluate(node.value), tuple):
                items += spread
            else:
                return None
            if len(items) > MAX_SEQUENCE:
                return None
        return tuple(items)


def _bounded(number: object) -> Value:
    return number if isinstance(number, int | float) and abs(number) <= MAX_SAFE_INTEGER else None


def _calculate(op: ast.AST, *operands: Value) -> Value:
    match op, operands:
        case ast.Add(), (tuple(left), tuple(right)):
            return left + right if len(left) + len(right) <= MAX_SEQUENCE else None
        case ast.Mult(), (tuple(items), int(times)) | (int(times), tuple(items)):
            return items * times if len(items) * times <= MAX_SEQUENCE else None
        case ast.Pow() | ast.LShift(), (_, int(power) | float(power)) if power > MAX_EXPONENT:
            return None
    if type(op) not in OPERATORS or not all(isinstance(v, int | float) for v in operands):
        return None
    try:
        return _bounded(OPERATORS[type(op)](*operands))
    except (ArithmeticError, TypeError, ValueError):
        return None
