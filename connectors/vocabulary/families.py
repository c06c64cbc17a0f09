"""What operations compute. docs/vocabulary.md defines each family."""

import re
from collections.abc import Callable, Mapping

FAMILIES = frozenset(
    {"gemm", "gemv", "conv", "fft", "attention", "linear-attention", "ssm", "moe", "mlp"}
    | {"rmsnorm", "layernorm", "groupnorm", "batchnorm", "instancenorm", "normalization"}
    | {"softmax", "activation", "elementwise", "quantization", "rope", "embedding", "loss"}
    | {"pooling", "reduction", "scan", "sort", "histogram", "fused", "model"}
)
FamilyOf = Callable[[str, str | None], str | None]


def family_table(table: Mapping[str, str]) -> FamilyOf:
    """Gives the first family with a pattern that matches the whole name, or else the stated one.
    White space separates a family's regular expressions, and in them `*` stands for any text."""
    patterns = {family: "|".join(text.split()).replace("*", ".*") for family, text in table.items()}

    def family_of(operation: str, stated: str | None) -> str | None:
        return next((f for f, names in patterns.items() if re.fullmatch(names, operation)), stated)

    return family_of
