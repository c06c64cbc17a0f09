"""Model-labelled families for the operations whose stated one is not the vocabulary's."""

from connectors.vocabulary.families import family_table

_OPERATIONS = {
    "attention": "(gqa|mla)-(paged|ragged)-* gpumode-amd-(mixed-mla|mla-decode)",
    "linear-attention": "gpumode-gated-deltanet-*",
    "fused": "gpumode-trimul gpumode-nvfp4-dual-gemm",
}
family_of = family_table(_OPERATIONS)
