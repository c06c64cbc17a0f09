"""How a night and a rebuild grow with the warehouse."""

from collections.abc import Iterator
from functools import partial

from benchmarks import earlier_release
from benchmarks.bench import Bench, check_results
from benchmarks.histories import LARGE, MEDIUM, SMALL, archived, published, rebuilding
from benchmarks.measure import GB, Contender, Figure, copy_over, in_turn, remove
from pipelines.etl.folder import DataFolder
from pipelines.orchestration.instance import open_instance

NEW_A_KERNEL = 25
"""Half a window, so that the night both adds results and meets known ones."""


def rebuild(bench: Bench) -> Iterator[Figure]:
    medium, large = archived(bench, MEDIUM), archived(bench, LARGE)
    [before] = in_turn([rebuilding(bench, medium)], bench.repeats)
    copy = bench.scratch / "format-1"
    contenders = [
        rebuilding(bench, large),
        earlier_release.rebuilding(bench.work_dir, large.data_dir, copy),
    ]
    # Once, because they take longer than any other case.
    after, earlier = in_turn(contenders, repeats=1)
    check_results(copy, large.results)
    remove(copy)
    speed, growth = earlier.seconds / after.seconds, after.seconds / before.seconds
    yield Figure(
        f"`rebuild` at {large}",
        f"{speed:.2f} times as fast ({after}; {earlier_release.COMMIT}: {earlier})",
        f"3 times as fast as {earlier_release.COMMIT}, under 2 GB",
        speed >= 3 and after.peak_bytes < 2 * GB,
    )
    yield Figure(
        "That `rebuild` against one of a tenth of the size",
        f"{growth:.1f} times (at {medium}: {before})",
        "at most 11 times",
        growth <= 11,
    )


def large_night(bench: Bench) -> Iterator[Figure]:
    small, large = published(bench, SMALL), published(bench, LARGE)
    data_dir = bench.scratch / "night"

    def restore(start: DataFolder, replies: dict[str, bytes]) -> None:
        bench.server.show(replies)
        copy_over(start.path, data_dir)

    contenders = []
    for history in (small, large):
        start = DataFolder(history.data_dir)
        # Only a first night has to create Dagster's instance.
        with open_instance(start):
            pass
        history.leaderboard.advance(NEW_A_KERNEL)
        contenders.append(
            Contender(
                f"a night on {history}",
                bench.ingest(data_dir),
                partial(restore, start, history.leaderboard.replies()),
                partial(check_results, data_dir, history.leaderboard.results),
            )
        )
    before, after = in_turn(contenders, bench.repeats)
    remove(data_dir)
    ratio = after.seconds / before.seconds
    yield Figure(
        f"One night of {len(large.leaderboard.kernels)} kernels with {NEW_A_KERNEL} new "
        f"submissions each, on {large}",
        f"{ratio:.2f} times ({after}; on {small}: {before})",
        "at most 3 times that night on a hundredth of the size; under 2 GB",
        ratio <= 3 and after.peak_bytes < 2 * GB,
    )
