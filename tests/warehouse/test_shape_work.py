"""The operations and bytes of a shape."""

import json
from pathlib import Path

from connectors.vocabulary.shapes import DIMENSIONS

ORACLE = Path(__file__).parent / "oracle/flops.jsonl"


def work(literal, family, sizes, dtype="bf16"):
    stated = [sizes.get(name, usual) for name, usual in DIMENSIONS[family].items()]
    columns = ", ".join(f"{n}::BIGINT AS size_{at}" for at, n in enumerate([*stated, *[0] * 5], 1))
    shape = f"SELECT *, ? AS family, {columns} FROM shape_types WHERE dtype = ?"
    both = "shape_flops(s), shape_bytes(s, activation_bytes, weight_bytes)"
    [row] = literal.rows(f"SELECT {both} FROM ({shape}) AS s", family, dtype)
    return row


def test_operations_are_those_that_pytorch_counts(literal):
    counted = [json.loads(line) for line in ORACLE.read_text().splitlines()]
    assert {each["family"] for each in counted} == {"gemm", "prefill", "decode", "moe"}
    ours = [each | {"flops": work(literal, each["family"], each["sizes"])[0]} for each in counted]
    assert ours == counted


def test_a_norm_or_softmax_reads_and_writes_each_element_once(literal):
    sizes = {"rows": 10, "cols": 100}
    assert work(literal, "rmsnorm", sizes) == (4_000, 4_000)
    assert work(literal, "layernorm", sizes, "fp32") == (7_000, 8_000)
    assert work(literal, "softmax", sizes) == (5_000, 4_000)


def test_bytes_are_those_of_the_tensors(literal):
    def bytes_of(family, dtype, **sizes):
        return work(literal, family, sizes, dtype)[1]

    assert bytes_of("gemm", "w4a16", m=3, n=10, k=100, batch=2) == 2 * (600 + 500 + 60)
    heads = {"batch": 2, "heads": 8, "kv_heads": 2, "head_dim": 10, "seq": 100}
    queries, keys = 2 * 8 * 10 * 100, 2 * 2 * 10 * 100
    assert bytes_of("prefill", "bf16", **heads) == 2 * (queries + keys + keys + queries)
    assert bytes_of("decode", "fp8", **heads) == keys + keys
    assert bytes_of("decode", "fp8", **heads, window=10) == (keys + keys) / 10
    experts = {"hidden": 10, "inter": 100, "topk": 2, "experts": 8}
    assert bytes_of("moe", "fp8", **experts, tokens=1) == 20 + 2 * 3_000
    assert bytes_of("moe", "fp8", **experts, tokens=50, ep=4) == 1_000 + 8 * 3_000 / 4
