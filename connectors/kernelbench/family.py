"""A problem's family: the one that its manifest states, and the vocabulary's."""

import re

from connectors.vocabulary.families import family_table

# Hashed, so it cannot change. The first word that matches any row decides, by the first such row.
FAMILIES = [
    *(
        (word, word)
        for word in ("attention", "layernorm", "rmsnorm", "groupnorm", "batchnorm", "instancenorm")
    ),
    ("norm", "normalization"),
    ("matmul|matrix|gemm|linear|^b?mm$", "gemm"),
    ("conv", "conv"),
    ("softmax", "softmax"),
    ("pool", "pooling"),
    ("crossentropy", "cross-entropy"),
    ("^kl", "kl-divergence"),
    ("cosine", "cosine-similarity-loss"),
    ("loss|mse|hinge|huber|triplet|smoothl1", "loss"),
    ("cumsum|cumprod|scan|exclusive", "scan"),
    ("^(sum|mean|max|min|argmax|argmin|product|reduction|reduce)$", "reduction"),
    ("elu|sigmoid|tanh|swish|silu|softplus|softsign|mish|swiglu|geglu", "activation"),
]


# Model-labelled, where the manifest's family is wrong or is not in the vocabulary.
_CORRECTIONS = {
    "model": "level[34]/*",
    "fused": "level2/*",
    "pooling": "level1/*_Pooling_*",
    "loss": "level1/*Loss",
    "gemv": "level1/*_Matrix_vector_*",
    "elementwise": "level1/*_Matrix_scalar_* level1/*_with_diagonal_matrices_",
}
family_of = family_table(_CORRECTIONS)


def manifest_family(level: str, stem: str) -> str:
    if level == "level3":
        return "model"
    for word in stem.lower().split("_"):
        for pattern, family in FAMILIES:
            if re.search(pattern, word):
                return family
    return "other"
