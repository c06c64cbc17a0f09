import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.conventions import DTYPES
from connectors.vocabulary.cards import card_of
from connectors.vocabulary.dtypes import dtype_of
from connectors.vocabulary.families import FAMILIES
from pipelines.sources import BY_NAME
from tests.support.reference import ROOT

CARDS = {
    "B200": ("NVIDIA B200", None),
    "h100 sxm5": ("NVIDIA H100", "SXM"),
    "NVIDIA H100": ("NVIDIA H100", None),
    "NVIDIA H100 80GB HBM3": ("NVIDIA H100", "SXM"),
    "H100-SXM5-80GB": ("NVIDIA H100", "SXM"),
    "NVIDIA H100 PCIe": ("NVIDIA H100", "PCIe"),
    "NVIDIA H100 NVL": ("NVIDIA H100", "NVL"),
    "NVIDIA H100 80GB HBM3 MIG 1g.10gb": ("NVIDIA H100", "SXM MIG 1g.10gb"),
    "NVIDIA H20-3e": ("NVIDIA H20", "141GB"),
    "NVIDIA H200": ("NVIDIA H200", None),
    "NVIDIA GH200 144G HBM3e": ("NVIDIA GH200", "144GB"),
    "NVIDIA B300 SXM6 AC": ("NVIDIA B300", "SXM"),
    "NVIDIA GB10": ("NVIDIA GB10", None),
    "NVIDIA A100-SXM4-40GB": ("NVIDIA A100", "SXM 40GB"),
    "NVIDIA A100 80GB PCIe": ("NVIDIA A100", "PCIe 80GB"),
    "NVIDIA A100-PCIE-80GB": ("NVIDIA A100", "PCIe 80GB"),
    "NVIDIA A10": ("NVIDIA A10", None),
    "NVIDIA A10G": ("NVIDIA A10G", None),
    "NVIDIA L40S": ("NVIDIA L40S", None),
    "Tesla T4": ("NVIDIA T4", None),
    "Tesla V100-SXM2-16GB": ("NVIDIA V100", "SXM2 16GB"),
    "Tesla V100-SXM3-32GB": ("NVIDIA V100", "SXM3 32GB"),
    "NVIDIA H100 SXM5 94GB": ("NVIDIA H100", "SXM 94GB"),
    "AMD Radeon RX 7600": ("AMD Radeon RX 7600", None),
    "AMD Radeon RX 7600 XT": ("AMD Radeon RX 7600 XT", None),
    "RTX4090": ("NVIDIA GeForce RTX 4090", None),
    "NVIDIA GeForce RTX 4090 D": ("NVIDIA GeForce RTX 4090 D", None),
    "NVIDIA GeForce RTX 4090 Laptop GPU": ("NVIDIA GeForce RTX 4090 Laptop", None),
    "NVIDIA GeForce RTX 4070 Ti SUPER": ("NVIDIA GeForce RTX 4070 Ti SUPER", None),
    "GeForce RTX 2070 with Max-Q Design": ("NVIDIA GeForce RTX 2070", "Max-Q"),
    "GeForce GTX 1660 Ti": ("NVIDIA GeForce GTX 1660 Ti", None),
    "NVIDIA RTX A6000": ("NVIDIA RTX A6000", None),
    "NVIDIA RTX 6000 Ada Generation": ("NVIDIA RTX 6000 Ada", None),
    "NVIDIA RTX 4000 SFF Ada Generation": ("NVIDIA RTX 4000 SFF Ada", None),
    "NVIDIA RTX PRO 6000 Blackwell Server Edition": ("NVIDIA RTX PRO 6000", "Server"),
    "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition": ("NVIDIA RTX PRO 6000", "Max-Q"),
    "Quadro RTX 6000": ("NVIDIA Quadro RTX 6000", None),
    "NVIDIA TITAN Xp": ("NVIDIA TITAN Xp", None),
    "MI300X": ("AMD Instinct MI300X", None),
    "AMD Instinct MI300X VF": ("AMD Instinct MI300X", None),
    "AMD Instinct™ MI355X": ("AMD Instinct MI355X", None),
    "AMD Instinct MI250X/MI250": ("AMD Instinct MI250X/MI250", None),
    "Radeon RX 7900 XTX": ("AMD Radeon RX 7900 XTX", None),
    "AMD Radeon PRO W7900 Dual Slot": ("AMD Radeon PRO W7900", None),
    "AMD Radeon AI PRO R9700": ("AMD Radeon AI PRO R9700", None),
    "Intel(R) Data Center GPU Max 1550": ("Intel Data Center GPU Max 1550", None),
    "Intel(R) Arc(TM) A770 Graphics": ("Intel Arc A770", None),
    "Intel(R) Arc(TM) Pro A40 Graphics": ("Intel Arc Pro A40", None),
}


@pytest.mark.parametrize(("name", "card"), CARDS.items())
def test_a_card_is_read_from_its_name_and_from_its_own_spelling(name, card):
    assert card_of(name) == card
    assert card_of(" ".join(filter(None, card))) == card


@pytest.mark.parametrize(
    "name",
    [
        *("", "unknown", "AMD GPU", "AMD Radeon Graphics", "NVIDIA Graphics Device", "Acme A100"),
        *("RTX 6000", "B580", "8x H100", "H100, A100", "NVIDIA A10-24Q", "NVIDIA H100 Ultra"),
    ],
)
def test_a_name_that_is_vague_or_says_more_is_not_guessed(name):
    assert card_of(name) == (None, None)


@given(st.sampled_from(list(CARDS)), st.randoms(use_true_random=False))
def test_case_and_kinds_of_space_make_no_second_card(name, random):
    def respelled(letter):
        if letter in " -":
            return random.choice(
                [" ", "  ", "\t", "_", "-", "\u00a0", "\u2009", "\u200b", "\u3000"]
            )
        return random.choice([letter.lower(), letter.upper()])

    assert card_of("".join(map(respelled, f" {name} "))) == CARDS[name]


@pytest.mark.parametrize(
    ("dtype", "names"),
    [
        ("bf16", ["bfloat16", "torch.bfloat16", " BF16"]),
        ("fp16", ["float16", "half", "torch.half", "f16"]),
        ("fp32", ["float32", "float", "np.float32"]),
        ("fp8_e4m3", ["torch.float8_e4m3fn"]),
        ("fp8_e4m3fnuz", ["float8_e4m3fnuz"]),
        ("fp8_e8m0", ["float8_e8m0fnu"]),
        ("fp4_e2m1_x2", ["float4_e2m1fn_x2"]),
        ("int64", ["torch.long"]),
        ("tf32", ["TF32"]),
        (None, ["", "mixed", "int", "fp17", "torch."]),
    ],
)
def test_a_data_type_has_one_name(dtype, names):
    assert {dtype_of(name) for name in [*names, dtype or ""]} == {dtype}


def test_the_manifests_names_of_types_are_the_vocabularys():
    assert {name: dtype_of(name) for name in DTYPES} == DTYPES


@pytest.mark.parametrize(
    ("source", "operation", "stated", "family"),
    [
        ("kernelbench", "level1/42_Max_Pooling_2D", "reduction", "pooling"),
        ("kernelbench", "level1/49_Max_reduction_over_a_dimension", "reduction", "reduction"),
        ("kernelbench", "level1/5_Matrix_scalar_multiplication", "gemm", "elementwise"),
        ("kernelbench", "level1/95_CrossEntropyLoss", "cross-entropy", "loss"),
        ("kernelbench", "level2/76_Gemm_Add_ReLU", "gemm", "fused"),
        ("kernelbench", "level4/1_EleutherAI-gpt-neo-2p7B_bs32_seq256", "other", "model"),
        ("liger", "fused_add_rms_norm", "fused-add-rms-norm", "rmsnorm"),
        ("liger", "swiglu", "swiglu", "mlp"),
        ("liger", "megatron_swiglu", "megatron-swiglu", "activation"),
        ("kernelindex", "mla-paged-decode-h16-ckv512-kpe64-ps1", "mla-paged", "attention"),
        ("kernelindex", "gpumode-nvfp4-dual-gemm", "gemm", "fused"),
        ("sol-execbench", "001_fp8_attention_output_projection", "quantization", "gemm"),
        ("sol-execbench", "033_post_norm_residual", "normalization", "rmsnorm"),
        ("sol-execbench", "020_decoder_layer_pre_post_norm_residual", "normalization", "fused"),
        ("sol-execbench", "092_gqa_attention_with_qk_norm", "normalization", "attention"),
        ("sol-execbench", "014_rotary_embedding_with_attention_scaling_backward", "rope", "rope"),
        ("sol-execbench", "029_mamba_conv1d_with_gating", "moe", "fused"),
        ("sol-execbench", "095_something_new", "moe", None),
        ("sol-execbench", "a_users_attention", None, None),
    ],
)
def test_a_source_says_what_an_operation_computes(source, operation, stated, family):
    assert BY_NAME[source].connector.family_of(operation, stated) == family


def test_the_docs_define_every_family():
    section = (ROOT / "docs/vocabulary.md").read_text().split("## Families")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"(?m)^\|(.*?)\|", section))
    assert set(re.findall("`(.*?)`", first_cells)) == FAMILIES
