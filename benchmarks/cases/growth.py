"""How a night and a rebuild grow with the warehouse."""

from collections.abc import Iterator
from functools import partial

from benchmarks import earlier_release
from benchmarks.bench import Bench, check_results
from benchmarks.earlier_release import COMMIT
from benchmarks.histories import LARGE, MEDIUM, SMALL, archived, published, rebuilding
from benchmarks.measure import GB, Contender, Figure, copy_over, in_turn, remove
from pipelines.etl.folder import DataFolder
from pipelines.orchestration.instance import open_instance

NEW_A_KERNEL = 25
"""Half a window, so that the night both adds results and meets known ones."""


def rebuild(bench: Bench) -> Iterator[Figure]:
    medium, large = archived(bench, MEDIUM), archived(bench, LARGE)
    [before] = in_turn([rebuilding(bench, medium)], bench.repeats)
    earlier_release.copy_archive(large.data_dir, copy := bench.scratch / COMMIT)
    by_earlier = (earlier_release.installed(bench.work_dir), "rebuild", "--data-dir", copy)
    contenders = [rebuilding(bench, large), Contender(f"rebuild by {COMMIT}", by_earlier)]
    # Once, because they take longer than any other case.
    after, earlier = in_turn(contenders, repeats=1)
    check_results(copy, large.results)
    remove(copy)
    growth = after.seconds / before.seconds
    yield Figure(
        f"`rebuild` of {large} over {LARGE} nights",
        f"{after.against(earlier)} {COMMIT} (kernelrank {after}; {COMMIT} {earlier})",
        f"twice as fast as {COMMIT}, under 2 GB",
        earlier.seconds >= 2 * after.seconds and after.peak_bytes < 2 * GB,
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
