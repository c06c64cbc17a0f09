import math
import random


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


def test_random_groups_rank_and_tier_as_defined(literal):
    chance, expected, every = random.Random(7), {}, {}
    for operation in map(str, range(80)):
        scale, runs, retired = 10 ** chance.randint(4, 8), [], chance.sample(range(12), 2)
        for mode in range(6):
            latency = int(float(f"{scale * chance.uniform(0.97, 1.06):.3g}"))
            half = int(scale * chance.choice([0, 0.0002, 0.006, 0.04]))
            runs.append(run := (latency, f"{operation}/{mode}", latency - half, latency + half))
            literal.timing(
                "Lab",
                latency,
                operation=operation,
                flags=["retired" if mode in retired else "noisy"],
                **dict(zip(("external_id", "ci95_low_ns", "ci95_high_ns"), run[1:], strict=True)),
            )
        every |= expected_places(runs)
        expected |= expected_places([run for mode, run in enumerate(runs) if mode not in retired])
    places = "SELECT external_id, rank, tier FROM {0}runs JOIN {0}ranks USING (run_digest)"
    found = literal.rows(places.format("all_"))
    assert {name: (rank, tier) for name, rank, tier in found} == every
    found = literal.rows(places.format(""))
    assert {name: (rank, tier) for name, rank, tier in found} == expected
    assert len(expected) < len(every) == 480
    assert len(set(expected.values())) > 12
    assert sorted(literal.rows("FROM ranks_as_of(now())")) == sorted(literal.rows("FROM ranks"))


def test_without_a_deviation_only_equal_latencies_tie(sol, site):
    site.enter(1, 1, 0.010000, sol_score=0.6)
    site.enter(1, 2, 0.010000, sol_score=0.5)
    site.enter(1, 3, 0.010001, sol_score=0.7)
    site.enter(1, 3, 0.02, sol_score=0.1)
    site.enter(1, 4, 0.001, evaluation_stack_version="v1.0")
    sol.ingest()
    assert sol.rows(
        "SELECT stack, rank, tier, board_rank "
        "FROM all_runs NATURAL JOIN all_ranks ORDER BY external_id"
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
