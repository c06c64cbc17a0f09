"""The family of each kernel, model-labelled from the leaderboard's descriptions.

A kernel's tags give its topic, not what it computes: a quantized GEMM is tagged `quantization`.
"""

import re

from connectors.vocabulary.families import family_table

# A chain of unlike steps is named after all of them, so `fused` goes before the steps' families.
_KERNELS = {
    "rmsnorm": r"(fused_(add|residual)_)?rms_?norm(_h\d+)? post_norm_residual *_rmsnorm_qk",
    "fused": """*(de|en)coder_(complete_)?layer* *_decoder_prenorm_* *_block *_block_(with|res|att)*
        *_layer_stack *_two_way_transformer convnextv2_* *_window_partition_* *_vae_encoder_*
        *_feature_pyramid *_multimodal_fusion *_hypernetwork_* *_final_layer_* altup_* mtp_*
        *conv3x3_groupnorm_* conv_gated_* *_conv1d_*gat* *_with_conv_projection *hyena_gating_*
        *patch_(embed|merger)* *_embedding_projection *_timestep_guidance_* embedding_with_*
        *_norm_projection_chain *_final_norm_to_* adaptive_layernorm_* fused_residual_rms_mlp
        *gate_up_projection* *_projection_gate_multiply *kv_cache_update* latent_kv_* *_kv_compr*
        *_qkv_(rope|with)_* *_qkv_projection_with_(rope|normalization) *_latent_attention_qkv_*
        fp8_attention_qkv_projection""",
    "mlp": "*shared_expert_mlp *feedforward* *_mlp(_gelu|_silu*)? ffn_* fused_linear_gelu_*",
    "moe": "(*_)?(moe|expert)_* group_limited_topk_routing",
    "gemm": r"""(quantized_)?gemm(_n\d+_k\d+)? *_(qkv|output|value|context|in|out)_proj*
        *_reshape_and_projection *_patch_merge_with_projection *_modulation_extraction lm_head_*
        *_sequence_processing_with_split repeat_kv_attention_matmul attention_*_matmul_with_*
        attention_score_value_matmul *_linear_layer""",
    "linear-attention": "*_linear_attention time_decay_*",
    "ssm": "*mamba2?_*(scan|discretization|ssm|chunk)*",
    "softmax": "attention_softmax_with_* masked_softmax_*",
    "elementwise": "*_mask_preparation tanh_gated_residual_add",
    "rope": """*_rope_(position|frequency)_* rope_* *rotary_position_embedding* *_rope_application
        (*_)?rotary_embedding(_with_*)? *_cos_sin_embedding_* *_rope_embedding""",
    "attention": "(*_)?attention(_*)? (gqa|mla)_(paged|ragged)_*",
    "activation": "*_activation",
    "conv": "strided_conv2d_* fused_statistics_projection_and_split",
    "fft": "*_rfft",
    "groupnorm": "group_norm_fusion",
    "instancenorm": "adaptive_instance_normalization_2d",
    "loss": "*_consistency_loss_*",
}


def family_of(operation: str, _stated: str | None) -> str | None:
    numbered = re.fullmatch(r"\d+_(?:sample_)?(.*?)(?:_backward)?", operation)
    return family_table(_KERNELS)(numbered[1], None) if numbered else None
