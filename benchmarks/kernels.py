"""Invented kernel definitions, as large as the real ones: about 5 kB a reply."""

from random import Random
from statistics import geometric_mean

from connectors.sol_execbench.sample import KERNELS
from connectors.sol_execbench.sample_server import COLLECTIONS, Row

FAMILIES = ("attention", "gemm", "normalization", "moe", "convolution", "rope", "mlp")
ROLES = ("hidden_states", "weight", "bias", "residual", "query", "key", "value", "gate", "scale")
WIDTHS = {"hidden_size": (2048, 4096, 7168), "num_heads": (16, 32, 64), "head_dim": (64, 128)}


def invent_kernel(number: int, random: Random) -> Row:
    family = random.choice(FAMILIES)
    name = f"{number:03}_invented_fused_{family}_with_{random.choice(ROLES)}_backward"
    tags = [COLLECTIONS[str(1 + number % 4)], family, f"model:invented-{random.randint(1, 40)}b"]
    constants = {axis: random.choice(sizes) for axis, sizes in WIDTHS.items()}
    if number <= len(KERNELS):
        # The docs' queries ask for the names, tags and shapes of the demo's kernels.
        name, tags, *_ = KERNELS[number - 1]
        constants["hidden_size"] = 4096
    axes: Row = {axis: {"type": "var"} for axis in ("batch_size", "seq_len")}
    axes |= {axis: {"type": "const", "value": size} for axis, size in constants.items()}
    axes["projection_size"] = {"type": "expr", "expression": "num_heads * head_dim"}
    dtype = random.choice(("bfloat16", "bfloat16", "float16", "float32"))

    def arguments(prefix: str, count: int) -> Row:
        return {
            prefix + role: {
                "shape": random.sample(list(axes), random.randint(1, 4)),
                "dtype": dtype,
                "description": f"The {prefix}{role} tensor of the invented {family} operation",
            }
            for role in random.sample(ROLES, count)
        }

    activations = {"shape": ["seq_len", "hidden_size"], "dtype": "bfloat16"}
    workloads = _workloads(constants, random)
    return {
        "id": number,
        "name": name,
        "title": name,
        "description": f"An invented {family} kernel, made up for a benchmark. " * 5,
        "gpu_types": ["B200"],
        "tags": tags,
        "axes": {axis: form | {"description": f"The {axis} axis"} for axis, form in axes.items()},
        "inputs": {"x": activations} | arguments("", random.randint(3, 9)),
        "outputs": arguments("grad_", random.randint(1, 3)),
        "baseline": "# An invented line, in the place of the reference's source.\n" * 12,
        "baseline_latency_ms": round(geometric_mean(w["sol_ms"] for w in workloads), 6),
        "latency_unit": "ms",
        "sol_is_dummy": False,
        "workloads": workloads,
    }


def _workloads(constants: dict[str, int], random: Random) -> list[Row]:
    sizes = [(2**batch, 2**length) for batch in range(7) for length in range(7, 13)]
    ms_per_token, headroom = random.uniform(2e-6, 2e-4), random.uniform(3, 12)
    return [
        {
            "axes": constants | {"batch_size": batch, "seq_len": length},
            "baseline_latency_ms": round(0.01 + batch * length * ms_per_token * headroom, 7),
            "sol_ms": round(0.001 + batch * length * ms_per_token, 4),
        }
        for batch, length in random.sample(sizes, random.randint(15, 18))
    ]
