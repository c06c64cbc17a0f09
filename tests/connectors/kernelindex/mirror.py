"""An export of results for the first kernel of a test's leaderboard."""

import json

import pytest

from connectors.kernelindex.sample import sample_export
from connectors.kernelindex.sample_export import Export
from connectors.sol_execbench.definition import Definition
from connectors.sol_execbench.run_manifests import environment_of, protocol_of

AT = "2026-07-01T00:00:00.000Z"


def whole(manifest):
    return json.loads(manifest.body) | {"metadata": {"name": "theirs", "title": "Theirs"}}


class Mirror(Export):
    """Its results share their comparison keys with the site's."""

    def __init__(self, site):
        self.rows = {
            key: row
            for key, row in sample_export().rows.items()
            if row.get("sourceId") != "sol-execbench"
        }
        definition = Definition(site.kernels[1], "")
        self.add("operations", "001_norm", slug="001-norm", manifest=whole(definition.operation))
        self.norm = self.add(
            "workloads", "norm", operationId="001_norm", manifest=whole(definition.workload)
        )

    def setting(self, slug, software):
        stack = software["libraries"]["evaluation_stack"]
        return whole(protocol_of(stack)), whole(environment_of("B200", stack))

    def copy(self, row, number=None, **other):
        latency_ns = round(row["latency_ms"] * 1e6)
        number, score = number or row["id"], row["sol_score"]
        return self.sol_result(self.norm, number, row["username"], latency_ns, AT, score, **other)


def ingest_sol(index):
    index.project.configure(sources=("sol-execbench",))
    assert index.project.ingest() == []
    index.project.configure(sources=("kernelindex",))


def ingest_export(index):
    assert index.ingest() == []


either_order = pytest.mark.parametrize(
    "order", [(ingest_sol, ingest_export), (ingest_export, ingest_sol)]
)
