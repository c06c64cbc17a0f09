"""A problem's family, from the words of its file name."""

import re

# The first word that matches any row decides, by the first such row.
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


def family_of(level: str, stem: str) -> str:
    if level == "level3":
        return "model"
    for word in stem.lower().split("_"):
        for pattern, family in FAMILIES:
            if re.search(pattern, word):
                return family
    return "other"
