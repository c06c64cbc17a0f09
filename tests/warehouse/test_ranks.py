import math
import random
from collections import defaultdict

from connectors.kernelbench.sample import problem_source, timing_entry
from connectors.sample_repository import Repository
from tests.support.project import Project


def expected_places(runs):
    """Rank and tier by external id, straight from their definition."""
    places, tier, members = {}, 0, []
    latencies = sorted({latency for latency, *_ in runs})
    for latency, external_id, low, high in sorted(runs):
        rounding = 0.5 * 10 ** (math.floor(math.log10(latency)) - 2)
        low, high = low - rounding, high + rounding
        overlaps = all(low <= reach for _, reach in members)
        if not members or not (latency == members[-1][0] or overlaps):
            tier, members = tier + 1, []
        members.append((latency, high))
        places[external_id] = (latencies.index(latency) + 1, tier)
    return places


def test_random_groups_rank_and_tier_as_defined(tmp_path):
    chance = random.Random(7)
    names = [f"{number}_Op.py" for number in range(80)]
    files = {f"KernelBench/level1/{name}": problem_source() for name in names}
    scales = {name: 10.0 ** chance.randint(-2, 2) for name in names}
    for mode in "abcdef":
        files[f"results/timing/Lab/baseline_time_{mode}.json"] = {
            "level1": {
                name: timing_entry(
                    float(f"{scale * chance.uniform(0.97, 1.06):.3g}"),
                    std=scale * chance.choice([0, 0.001, 0.03, 0.2]),
                )
                for name, scale in scales.items()
            }
        }
    repository = Repository(tmp_path / "upstream")
    repository.commit("2026-01-01T00:00:00Z", files)
    project = Project(tmp_path / "data", repository.path)
    project.ingest()
    groups, expected = defaultdict(list), {}
    for key, *run in project.rows(
        "SELECT comparison_key, latency_ns, external_id, ci95_low_ns, ci95_high_ns FROM runs"
    ):
        groups[key].append(tuple(run))
    for runs in groups.values():
        expected |= expected_places(runs)
    found = project.rows("SELECT external_id, rank, tier FROM runs JOIN ranks USING (run_digest)")
    assert {name: (rank, tier) for name, rank, tier in found} == expected
    assert len(expected) == 480
    assert len(set(expected.values())) > 12
    assert project.rows("FROM ranks_as_of(now()) ORDER BY ALL") == project.tables("ranks")["ranks"]


def test_without_a_deviation_only_equal_latencies_tie(sol, site):
    site.enter(1, 1, 0.010000, sol_score=0.6)
    site.enter(1, 2, 0.010000, sol_score=0.5)
    site.enter(1, 3, 0.010001, sol_score=0.7)
    site.enter(1, 3, 0.02, sol_score=0.1)
    site.enter(1, 4, 0.001, evaluation_stack_version="v1.0")
    sol.ingest()
    assert sol.rows(
        "SELECT stack, rank, tier, board_rank FROM ranked_runs ORDER BY external_id"
    ) == [
        ("v1.1", 1, 1, 2),
        ("v1.1", 1, 1, 3),
        ("v1.1", 2, 2, 1),
        ("v1.1", 3, 3, None),
        ("v1.0", 1, 1, 1),
    ]


def test_twin_kernels_share_a_key_but_not_a_ranking(sol, site):
    twin = site.add_kernel("003_twin", site.kernels[1]["tags"])
    site.enter(1, 1, 0.01)
    site.enter(twin["id"], 1, 0.02)
    sol.ingest()
    assert sol.rows("SELECT count(DISTINCT comparison_key), list(rank) FROM ranks") == [(1, [1, 1])]
