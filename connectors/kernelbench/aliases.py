"""Which names may stand for one list or tensor, so that a change in place reaches them all."""

import ast
from collections.abc import Container, Iterator

_LIST_CHANGERS = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}
_RESHAPERS = {
    *("as_strided_", "resize_", "resize_as_", "set_", "squeeze_", "swapaxes_", "swapdims_"),
    *("t_", "transpose_", "unsqueeze_"),
}
_MODULES = {"torch", "F", "nn", "np", "math"}


class Aliases:
    """It errs towards sharing, which only leaves a shape unread."""

    def __init__(self) -> None:
        self._groups: dict[str, set[str]] = {}
        self._changers: dict[str, set[str]] = {}

    def changed_by(self, statement: ast.stmt, tensors: Container[str]) -> set[str]:
        """The names whose list or tensor may get another content, shape or type in place."""
        if isinstance(statement, ast.FunctionDef) and (names := set(self._targets(statement, ()))):
            self._changers[statement.name] = names
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            return set()
        for node in ast.walk(statement):
            match node:
                case ast.Assign(targets, value):
                    self._link(*targets, value)
                case (
                    ast.AnnAssign(target, _, ast.expr() as value)
                    | ast.AugAssign(target, _, value)
                    | ast.NamedExpr(target, value)
                    | ast.For(target, value)
                    | ast.comprehension(target, value)
                ):
                    self._link(target, value)
                case ast.Call(ast.Attribute(owner, "append" | "extend" | "insert"), items):
                    self._link(owner, *items)
        names = set(self._targets(statement, tensors))
        return names.union(*(self._groups.get(name, ()) for name in names))

    def _link(self, *nodes: ast.expr) -> None:
        # `a, b = x, y` keeps its two sides apart.
        match nodes:
            case (ast.Tuple(left), ast.Tuple(right)) if len(left) == len(right):
                for pair in zip(left, right, strict=True):
                    self._link(*pair)
                return
        names = {name for node in nodes for name in _carried(node)}
        groups = sorted((self._groups.setdefault(name, {name}) for name in names), key=len)
        for group in groups[:-1]:
            if group is not groups[-1]:
                groups[-1] |= group
                self._groups |= dict.fromkeys(group, groups[-1])

    def _targets(self, statement: ast.stmt, tensors: Container[str]) -> Iterator[str]:
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Attribute(owner, name)) if name in _RESHAPERS | _LIST_CHANGERS:
                    yield from _carried(owner)
                case ast.Call(ast.Name(name)) if name in self._changers:
                    yield from (*_carried(node), *self._changers[name])
                case ast.keyword("out", changed) | ast.Attribute(changed, "data", ast.Store()):
                    yield from _carried(changed)
                case ast.Subscript(changed, _, ast.Store() | ast.Del()) | ast.AugAssign(changed):
                    # These leave a tensor's shape and type as they are.
                    yield from (name for name in _carried(changed) if name not in tensors)


def names_assigned_in(node: ast.AST) -> Iterator[str]:
    """Those that are assigned to, whole or in part, and those of which a method is called."""
    for child in ast.walk(node):
        match child:
            case (
                ast.Name(name, ast.Store())
                | ast.Subscript(ast.Name(name), _, ast.Store())
                | ast.Attribute(ast.Name(name), _, ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                yield name


def _carried(node: ast.AST) -> Iterator[str]:
    """The names whose object the expression may give, or hold."""
    match node:
        case ast.Name(name):
            if name not in _MODULES:
                yield name
        case ast.Attribute(_, "shape") | ast.Call(ast.Attribute(_, "size")):
            pass
        case ast.Call(ast.Attribute(owner)) | ast.Subscript(owner):
            yield from _carried(owner)
        case ast.Call(_, arguments, keywords):
            for argument in (*arguments, *keywords):
                yield from _carried(argument)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _carried(child)
