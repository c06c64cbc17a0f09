"""The family of each of Liger's kernels, model-labelled from its benchmark scripts."""

from connectors.vocabulary.families import family_table

_KERNELS = {
    "rmsnorm": "rms_norm fused_add_rms_norm megatron_rms_norm",
    "layernorm": "layer_norm",
    "groupnorm": "group_norm",
    "normalization": "poly_norm",
    "attention": "fused_neighborhood_attention (sparse_)?multi_token_attention",
    "rope": "rope llama4_rope qwen2vl_mrope",
    "moe": "fused_moe",
    # These scripts time the projections too, and Megatron's does not.
    "mlp": "(tiled_)?(geglu|swiglu)",
    "activation": "megatron_swiglu relu_squared sparsemax dyt dyt_beta=(True|False)",
    "loss": """(megatron_|fused_linear_)?cross_entropy (fused_linear_)?jsd kl_div tvd
        (dpo|kto|distill_cosine|distill_jsd)_loss fused_linear_(cpo|grpo|orpo|simpo)_loss*""",
    "fused": "mhc_(coeffs|pre|post_res)",
    "model": "mhc_llama_like_lm",
}
family_of = family_table(_KERNELS)
