"""Follow the tensors of get_inputs from the calls that make them to what it returns.

What cannot be known without running the code is None, never a guess.
"""

import ast
from collections import Counter

from connectors.kernelbench import torch
from connectors.kernelbench.aliases import names_assigned_in
from connectors.kernelbench.constants import Constants, Value, plain
from connectors.kernelbench.torch import Known, Plain, Tensor

_NOT_ELEMENTWISE = (ast.Is, ast.IsNot, ast.In, ast.NotIn)


class Tracer:
    """The names of get_inputs, statement by statement."""

    def __init__(self, tree: ast.Module, function: ast.FunctionDef, scope: Constants) -> None:
        self._scope = scope
        self._values: dict[str, Known] = {}
        names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
        assignments = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        self._aliases: dict[str, ast.expr] = {}
        for statement in (*tree.body, *function.body):
            match statement:
                case ast.Assign([ast.Name(name)], value) if assignments[name] == 1:
                    self._aliases[name] = value

    def _spelled_out(self, node: ast.expr) -> ast.expr:
        """What a name such as `DTYPE = torch.bfloat16` stands for, if nothing else assigns it."""
        return self._aliases.get(node.id, node) if isinstance(node, ast.Name) else node

    def forget_changed(self, statement: ast.stmt) -> None:
        """Call this before reading anything of the statement."""
        names = self._scope.forget_changed(statement)
        names.update(
            node.target.id for node in ast.walk(statement) if isinstance(node, ast.NamedExpr)
        )
        for name in names & self._values.keys():
            if not isinstance(self._values[name], Plain):
                self._bind(ast.Name(name), None)

    def execute(self, statement: ast.stmt) -> None:
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        result = self.evaluate(value) if value else None
        # Before any name gets its new shape, since the right side may ask for the old one.
        self._scope.assign(statement)
        match statement:
            case ast.Assign(targets):
                for target in targets:
                    self._bind(target, result)
            case ast.AnnAssign(target, _, ast.expr()):
                self._bind(target, result)
            case ast.AugAssign(ast.Name(name)) if isinstance(self._values.get(name), Tensor):
                pass  # in place, so of the same shape and type
            case ast.Expr(ast.Call(ast.Attribute(_, name))) if name[:-1] in torch.SHAPE_KEEPERS:
                pass
            case _:
                self._forget(statement)

    def _bind(self, target: ast.expr, value: Known) -> None:
        match target, value:
            case ast.Name(name), _:
                self._values[name] = value
                self._scope.shapes.pop(name, None)
                if isinstance(value, Tensor):
                    self._scope.shapes[name] = value.shape
            case ast.Tuple(names) | ast.List(names), list(items) if len(names) == len(items):
                for name_node, item in zip(names, items, strict=True):
                    self._bind(name_node, item)
            case ast.Subscript(ast.Name(name)), _ if isinstance(self._values.get(name), Tensor):
                pass
            case _:
                self._forget(target)

    def _forget(self, node: ast.AST) -> None:
        for name in names_assigned_in(node):
            self._bind(ast.Name(name), None)

    def evaluate(self, node: ast.expr) -> Known:
        match node:
            case ast.Constant(None | str()):
                return Plain()
            case ast.Name(name) if name in self._values:
                return self._values[name] or self._number(node)
            case ast.Tuple(items) | ast.List(items):
                return [self.evaluate(item) for item in items]
            case ast.Call() if self.maker_of(node):
                return self.make(node)
            case ast.Call(ast.Attribute(owner, name), arguments):
                if arguments and torch.last_name(owner) in ("torch", "F", "functional"):
                    owner = arguments[0]
                tensor = self.evaluate(owner)
                return self._method(tensor, name, node) if isinstance(tensor, Tensor) else None
            case ast.Attribute(owner, "T") if isinstance(tensor := self.evaluate(owner), Tensor):
                return tensor._replace(shape=tensor.shape[::-1])
            case ast.UnaryOp(ast.USub() | ast.Invert(), operand):
                if isinstance(tensor := self.evaluate(operand), Tensor):
                    return tensor
            case ast.BinOp(left, op, right) if not isinstance(op, ast.MatMult):
                match self.evaluate(left), self.evaluate(right):
                    case Plain(int() | float() as one), Plain(int() | float() as other):
                        return self._number(ast.BinOp(ast.Constant(one), op, ast.Constant(other)))
                    case one_side, other_side:
                        return torch.combined(one_side, op, other_side)
            case ast.Compare(left, [op], [right]) if not isinstance(op, _NOT_ELEMENTWISE):
                compared = torch.combined(self.evaluate(left), op, self.evaluate(right))
                return compared and compared._replace(dtype="bool")
        return self._number(node)

    def _number(self, node: ast.expr) -> Plain | None:
        number = plain(self._scope.evaluate(node))
        return Plain(number) if isinstance(number, int | float) else None

    def _method(self, tensor: Tensor, name: str, call: ast.Call) -> Known:
        if name in ("item", "tolist"):
            return Plain()
        if name in ("to", "type") or name in torch.CASTS:
            dtype = self.cast(name, call, tensor.dtype)
            return None if dtype is None else tensor._replace(dtype=dtype)
        is_in_place, name = name.endswith("_"), name.removesuffix("_")
        is_kept = name in torch.SHAPE_KEEPERS or (
            name in torch.FLOAT_FUNCTIONS and tensor.dtype in torch.FLOATS
        )
        if not is_kept or torch.keyword_of(call, "dtype") or any(map(self._dtype, call.args)):
            return None
        if is_in_place or name not in torch.BROADCASTERS:
            return tensor
        # A mask, a bound or a deviation that is a tensor is broadcast with the first.
        for node in (*call.args, *(keyword.value for keyword in call.keywords)):
            other = self.evaluate(node)
            if isinstance(other, Tensor):
                shape = torch.broadcast(tensor.shape, other.shape)
                if shape is None or (name != "masked_fill" and other.dtype != tensor.dtype):
                    return None
                tensor = tensor._replace(shape=shape)
            elif not isinstance(other, Plain) and torch.last_name(node) not in ("float", "inf"):
                return None
        return tensor

    def cast(self, name: str, call: ast.Call, dtype: str) -> str | None:
        """The type that a method leaves a tensor of this type in."""
        if name not in ("to", "type"):
            return torch.CASTS.get(name, dtype)
        stated = torch.keyword_of(call, "dtype")
        for node in [stated] if stated else call.args:
            if found := self._dtype(node):
                return found
            spelled = self._spelled_out(node)
            is_text = isinstance(spelled, ast.Constant) and name == "to"
            if not (
                is_text or "device" in f"{torch.last_name(node)} {torch.last_name(spelled)}".lower()
            ):
                return None
        return dtype

    def _dtype(self, node: ast.expr) -> str | None:
        match self._spelled_out(node):
            case ast.Attribute(ast.Name(name), "dtype"):
                return other.dtype if isinstance(other := self._values.get(name), Tensor) else None
            case ast.Attribute(ast.Name("torch"), name) if name.islower():
                return torch.CASTS.get(name, name)
        return None

    def maker_of(self, call: ast.Call) -> str | None:
        """Such as randn or sample, if the call makes an input."""
        match call.func:
            case ast.Attribute(owner, "sample" | "rsample"):
                if torch.last_name(self._spelled_out(owner)) in torch.DISTRIBUTIONS:
                    return "sample"
            case ast.Attribute(ast.Name("torch"), name) if name in torch.MAKERS:
                return name
        return None

    def make(self, call: ast.Call) -> Tensor | None:
        shape, dtype = self._shape_and_default_type(call)
        if stated := torch.keyword_of(call, "dtype"):
            dtype = self._dtype(stated)
        if isinstance(shape, tuple) and all(type(n) is int and n >= 0 for n in map(plain, shape)):
            return Tensor(shape, dtype, call) if dtype else None
        return None

    def _shape_and_default_type(self, call: ast.Call) -> tuple[Value, str | None]:
        arguments = call.args
        match maker := self.maker_of(call) or "":
            case "randint":
                return self._size(call, arguments[-1:]), "int64"
            case "full":
                fill = torch.keyword_of(call, "fill_value") or (
                    arguments[-1] if arguments else call
                )
                return self._size(call, arguments[:1]), torch.type_of([self._scope.evaluate(fill)])
            case "arange":
                return torch.arange_shape(self._scope.sequence(arguments), call), "int64"
            case "tensor":
                if arguments and (found := torch.literal(self._scope.evaluate(arguments[0]))):
                    return found
            case "sample":
                if self._samples_numbers(call):
                    return self._size(call, arguments, "sample_shape"), "float32"
            case _ if maker.endswith("_like"):
                if arguments and isinstance(model := self.evaluate(arguments[0]), Tensor):
                    return model.shape, model.dtype
            case _:
                return self._size(call, arguments), "float32"
        return None, None

    def _size(self, call: ast.Call, nodes: list[ast.expr], name: str = "size") -> Value:
        named = torch.keyword_of(call, name)
        match self._scope.sequence([named] if named else nodes):
            case (tuple(shape),) | tuple(shape) if len(shape) <= torch.MAX_DIMENSIONS:
                return shape
        return None

    def _samples_numbers(self, call: ast.Call) -> bool:
        """A parameter that is a tensor would add its own dimensions."""
        match call.func:
            case ast.Attribute(owner) if isinstance(made := self._spelled_out(owner), ast.Call):
                parameters = [*made.args, *(keyword.value for keyword in made.keywords)]
                return bool(torch.type_of(map(self._scope.evaluate, parameters)))
        return False
