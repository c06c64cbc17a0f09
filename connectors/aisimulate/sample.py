"""The demo's repository, before and after a pruning. Every name and figure in it is invented."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from connectors.sample_repository import Repository, repository_sample

SYSTEMS = "sample/systems"
SYSTEM, DEVICE = "sample_l4", "NVIDIA L4"
PEAKS = "gpu:\n  mem_bw: 3.0e+11\n  bfloat16_tc_flops: 1.2e+14\n  fp8_tc_flops: 2.4e+14\n"
FAMILIES = {"context_attention": "attention", "generation_attention": "attention"}
# For each framework's version, the time that it takes against the quickest.
SIDES = {("samplelm", "0.1.0"): 1.25, ("samplelm", "0.2.0"): 1.0, ("tinyserve", "1.0"): 1.1}
PRUNED = ("samplelm", "0.1.0")
_HEADS = {"num_heads": 32, "num_key_value_heads": 8, "head_dim": 128, "window_size": 0}
_EXPERTS = {"hidden_size": 2048, "inter_size": 768, "topk": 2, "num_experts": 8}

Row = Mapping[str, object]


def path_of(system: str, framework: str, version: str, operation: str) -> str:
    family = FAMILIES.get(operation, operation)
    return f"{SYSTEMS}/data/{system}/{family}/{framework}/{version}/{operation}_perf.parquet"


def parquet_file(rows: Iterable[Row]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(list(rows)), sink)
    return bytes(sink.getvalue())


def _shapes() -> Iterator[tuple[str, Row, float]]:
    """Each with its operation and the milliseconds that its work takes."""
    for (dtype, flops), m in product({"bfloat16": 9e13, "fp8": 1.7e14}.items(), (1, 256, 4096)):
        shape = {"gemm_dtype": dtype, "m": m, "n": 4096, "k": 4096}
        yield "gemm", shape, 2e3 * m * 4096**2 / flops
    for batch, length in product((1, 16), (512, 4096)):
        heads = {"attn_dtype": "bfloat16", "kv_cache_dtype": "bfloat16", "batch_size": batch}
        yield "context_attention", heads | _HEADS | {"isl": length}, batch * length**2 * 1.4e-7
        yield "generation_attention", heads | _HEADS | {"step": length}, batch * length * 1.8e-5
    for tokens in (16, 1024):
        split = {"moe_tp_size": 1, "moe_ep_size": 1, "distribution": "balanced"}
        shape = {"moe_dtype": "bfloat16", "num_tokens": tokens, **_EXPERTS, **split}
        yield "moe", shape, 0.25 + tokens * 3e-4


def _files(framework: str, version: str) -> dict[str, bytes]:
    tables: dict[str, list[Row]] = {}
    for operation, shape, milliseconds in _shapes():
        latency = 0.004 + milliseconds * SIDES[framework, version]
        row = {"device": DEVICE, "kernel_source": "sample_kernel", **shape, "latency": latency}
        tables.setdefault(path_of(SYSTEM, framework, version, operation), []).append(row)
    return {path: parquet_file(rows) for path, rows in tables.items()}


@repository_sample
def sample(repository: Repository) -> dict[str, str]:
    old = _files(*PRUNED)
    new = {path: file for side in SIDES if side != PRUNED for path, file in _files(*side).items()}
    peaks = {f"{SYSTEMS}/{SYSTEM}.yaml": PEAKS}
    frozen = repository.commit("2026-08-03T09:00:00Z", {**peaks, **old})
    repository.commit("2026-09-14T09:00:00Z", {**new, **dict.fromkeys(old)})
    return {
        "aisimulate_repo": str(repository.path),
        "aisimulate_ref": "main",
        "aiconfigurator_repo": str(repository.path),
        "aiconfigurator_ref": frozen,
    }
