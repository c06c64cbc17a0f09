"""The demo's repository. Every name and figure in it is invented."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from connectors.formats.liger import COLUMNS
from connectors.liger.fetch import MAIN_FILE, PAGES
from connectors.sample_repository import Repository, repository_sample

SIZES = (1024, 2048, 4096, 8192)
PASSES = {"forward": 1, "full": 3}
# For each provider: ms to launch, then ms and MB for every 1,024 tokens.
KERNELS = {
    "sample_norm": {
        "liger": (0.05, 0.012, 24),
        "huggingface": (0.01, 0.045, 64),
        "torch_compile": (0.02, 0.024, 24),
    },
    "sample_loss": {"liger": (2.0, 1.1, 150), "huggingface": (0.1, 1.0, 900)},
}
# For each sitting of CI: what follows the commit in its folder's name, its day, Liger's version,
# and the time that Liger takes against today's.
SITTINGS = (
    ("", "2026-01-09", "0.1.0", 1.3),
    ("-v0.2.0", "2026-01-23", "0.2.0", 1.0),
    ("", "2026-02-06", "0.2.0", 1.12),
)


def csv_file(rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _sitting(card: str, day: str, version: str, slowdown: float) -> Iterator[dict[str, object]]:
    for (kernel, providers), (mode, work), size in product(KERNELS.items(), PASSES.items(), SIZES):
        for provider, (launch_ms, ms, mb) in providers.items():
            median = (
                (launch_ms + ms * size / 1024) * work * (slowdown if provider == "liger" else 1)
            )
            figures = [("speed", "ms", median, 0.02)]
            figures += [("memory", "MB", mb * size / 1024, 0)] * (mode == "full")
            for metric, unit, value, spread in figures:
                quantiles = (round(value * share, 6) for share in (1, 1 - spread, 1 + spread))
                parameters = json.dumps({"hidden_size": 4096, "dtype": "torch.bfloat16"})
                cells = (kernel, provider, mode, metric, unit, "T", "tokens", size, *quantiles)
                context = (parameters, card, f"{day} 09:30:00", version)
                yield dict(zip(COLUMNS, (*cells, *context), strict=True))


@repository_sample
def sample(repository: Repository) -> dict[str, str]:
    today = {MAIN_FILE: csv_file(_sitting("NVIDIA L4", "2026-01-26", "0.2.0", 1))}
    history = {}
    for release, day, version, slowdown in SITTINGS:
        main = repository.commit(f"{day}T08:00:00Z", today)
        rows = _sitting("NVIDIA H200", day, version, slowdown)
        history[f"benchmarks/{main[:7]}{release}/benchmark.csv"] = csv_file(rows)
    with repository.open() as repo:
        repo.git.checkout("-b", PAGES, main)
    repository.commit("2026-02-06T10:00:00Z", history)
    return {"liger_repo": str(repository.path), "liger_ref": "main", "liger_pages_ref": PAGES}
