"""What operations compute. docs/vocabulary.md defines each family."""

import re
from collections.abc import Mapping

FAMILIES = frozenset(
    {"gemm", "gemv", "conv", "fft", "attention", "linear-attention", "ssm", "moe", "mlp"}
    | {"rmsnorm", "layernorm", "groupnorm", "batchnorm", "instancenorm", "normalization"}
    | {"softmax", "activation", "elementwise", "quantization", "rope", "embedding", "loss"}
    | {"pooling", "reduction", "scan", "sort", "histogram", "fused", "model"}
)


def stated_family(_operation: str, stated: str | None) -> str | None:
    return stated if stated in FAMILIES else None


def family_in(table: Mapping[str, str], operation: str) -> str | None:
    """The first family with a pattern that matches the whole name. White space separates a
    family's patterns, and in them `*` stands for any text."""
    for family, patterns in table.items():
        if re.fullmatch("|".join(patterns.split()).replace("*", ".*"), operation):
            return family
    return None
