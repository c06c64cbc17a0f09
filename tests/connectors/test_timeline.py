"""The order and the times that journals get from their names."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from connectors.storage.timeline import journal_file, timeline

START = datetime(2026, 9, 1, 3, tzinfo=UTC)


def file(number, day, source="a"):
    at = START + timedelta(days=day)
    return journal_file(Path(f"{number:06}_{at:%Y%m%dT%H%M%S%fZ}-abc_{source}.jsonl.gz"))


@pytest.mark.parametrize(
    ("clock", "believed"),
    [
        ([0, 1, 366, 3], [0, 1, 3, 3]),
        ([365, 1], [1, 1]),
        ([0, 366, 367, 368, 4], [0, 4, 4, 4, 4]),
        ([0, 1, 367, 3, 369, 5], [0, 1, 3, 3, 5, 5]),
        ([0, 1, 367, *range(3, 400)], [0, 1, 3, *range(3, 400)]),
        ([0, 1, 2, -362], [0, 1, 2, 2]),
        ([0, -364, 2], [0, 0, 2]),
        ([*range(800), 435], [*range(800), 799]),
        ([0, 1, 366, 367], [0, 1, 366, 367]),
    ],
)
def test_a_wrong_clock_is_corrected_and_a_long_pause_is_not(clock, believed):
    placed = timeline([file(number, day) for number, day in enumerate(clock, 1)], dict)
    assert [round((each.at - START) / timedelta(days=1)) for each in placed] == believed
    assert [each.at for each in placed] == sorted({each.at for each in placed})


@pytest.mark.parametrize("seed", range(30))
def test_archives_that_fork_and_merge_at_random_keep_the_order_of_time(seed):
    chance, archives, written = random.Random(seed), [set(), set(), set()], []
    for day in range(40):
        archive = chance.choice(archives)
        if chance.random() < 0.2:
            archive |= chance.choice(archives)
        # They begin side by side, and end in any order.
        for source in chance.sample("abc", chance.randint(1, 3)):
            written.append(file(len(archive) + 1, day + ord(source) * 1e-7, source))
            archive.add(written[-1])
        placed = timeline(archive, dict)
        assert [each.name for each in placed] == [each.name for each in written if each in archive]
        assert [each.ingest_id for each in placed] == list(range(1, len(archive) + 1))
