"""Model-labelled families for the operations whose stated one is not the vocabulary's."""

from connectors.vocabulary.families import family_in, stated_family

_OPERATIONS = {
    "attention": "(gqa|mla)-(paged|ragged)-* gpumode-amd-(mixed-mla|mla-decode)",
    "linear-attention": "gpumode-gated-deltanet-*",
    "fused": "gpumode-trimul gpumode-nvfp4-dual-gemm",
}


def family_of(operation: str, stated: str | None) -> str | None:
    return family_in(_OPERATIONS, operation) or stated_family(operation, stated)
