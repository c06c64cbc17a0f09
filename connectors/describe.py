"""Table rows that describe an operation's spec."""

from connectors import specs
from connectors.rows import Argument

SEMANTICS = specs.Semantics(mutation="none", determinism="unspecified")
VARIABLE_AXIS = specs.Axis(role="variable", type="integer")


def dtype_of(argument: specs.Argument) -> str:
    return argument["tensor"]["dtype"] if "tensor" in argument else argument["scalar"]["dtype"]


def input_dtypes(spec: specs.OperationSpec) -> list[str]:
    return sorted({dtype_of(argument) for argument in spec["inputs"]})


def argument_rows(
    operation: str,
    workload_digest: str,
    inputs: list[specs.Argument],
    outputs: list[specs.Argument],
) -> list[Argument]:
    return [
        Argument(
            operation,
            workload_digest,
            "input" if arguments is inputs else "output",
            position,
            argument["name"],
            dtype_of(argument),
            [str(size) for size in argument["tensor"]["shape"]] if "tensor" in argument else [],
        )
        for arguments in (inputs, outputs)
        for position, argument in enumerate(arguments, start=1)
    ]
