"""Random nights on the leaderboard, played against a plain model of the rules."""

import copy
import random
import shutil
from datetime import timedelta
from itertools import accumulate

import pytest

from connectors.kernelbench.sample import problem_source
from connectors.sol_execbench.kernel import KernelNight
from connectors.sol_execbench.rows import SolEntry
from pipelines.etl import steps
from pipelines.etl.backup import back_up, restore
from tests.support.damage import archived, empty, flip_a_bit, scatter_strays
from tests.support.format_1 import put_as_single_file
from tests.support.interrupting import interrupted_in_a_query
from tests.support.misbehaviour import reset
from tests.support.model import KernelModel
from tests.support.project import Project
from tests.support.rebuilding import assert_rebuilt_alike
from tests.support.renumbering import RenumberingSite
from tests.support.stories import FIRST_NIGHT, NOT_FOUND, SERVER_ERROR, Kernel, after
from tests.support.upstreams import EAGER, timings

pytestmark = pytest.mark.slow

KERNELS, NIGHTS, USERS = 24, 12, 5
FAULTS = [SERVER_ERROR, reset, (200, b"<html>"), (200, b'{"data": {"rankings": [')]
MISHAPS = ["restore", "clock", "interrupt", "journal", "packs", "publications"]
TABLES = ("runs", "ranks", "exclusions", "changes", "notices", "manifests")
RANKED = """
    SELECT kernel_id, external_id, implementation, latency_ns, sol_score, rank, board_rank
    FROM {runs} FULL JOIN {ranks} USING (run_digest, comparison_key)
    WHERE host IS NULL
"""


class Contest:
    """One kernel's random life, and what the model makes of it."""

    def __init__(self, kernel, chance):
        self.kernel, self.chance, self.model = kernel, chance, KernelModel()
        self.rows = kernel.site.submissions[kernel.id]
        self.names = {user: f"Team {user}" for user in range(USERS)}
        self.hidden = set()
        self.loaded_as = None
        """The id under which the warehouse last took it in."""

    def happens(self, probability):
        return self.chance.random() < probability

    def change(self):
        chance = self.chance
        for row in self.rows:
            if row["status"] == "RUNNING" and self.happens(0.6):
                row["status"] = "COMPLETED"
        for _ in range(chance.choice([0, 0, 0, 1, 1, 2, 3, 5, 30, 55])):
            user = chance.randrange(USERS)
            self.kernel.enter(
                user,
                chance.randrange(5, 60) / 1000,
                username=self.names[user],
                status="RUNNING" if self.happens(0.15) else "COMPLETED",
                is_correct=not self.happens(0.1),
            )
        leaders = sorted(self.rows, key=lambda row: row["latency_ms"])[:8]
        if leaders and self.happens(0.3):
            chance.choice(leaders)["is_disqualified"] = True
        if leaders and self.happens(0.2):
            chance.choice(leaders)["sol_score"] = chance.randrange(1, 100) / 100
        if self.happens(0.15):
            user = chance.randrange(USERS)
            self.names[user] += "!"
            for row in self.rows:
                row["username"] = self.names[row["user_id"] % 1000]
        if self.happens(0.3):
            self.hidden = set(chance.sample(range(USERS), chance.choice([0, 0, 1, 3, 4, 5])))

    def serve(self):
        """Set up tonight's replies. Returns what they tell, as the model takes it."""
        kernel, best = self.kernel, {}
        # Some nights the board has not yet caught up with a disqualification.
        is_lagging = self.happens(0.2)
        for row in sorted(self.rows, key=lambda row: (-row["sol_score"], row["id"])):
            passed = row["status"] == "COMPLETED" and row["is_correct"]
            is_allowed = is_lagging or not row["is_disqualified"]
            if passed and is_allowed and row["user_id"] % 1000 not in self.hidden:
                best.setdefault(row["user_id"], row)
        told = {
            kernel.kernel_target: True,
            kernel.window_target: self.rows[-50:],
            kernel.board_target: kernel.show_on_board(*best.values()),
        }
        kernel.mend()
        for target in told:
            if self.happens(0.12):
                kernel.break_(target, self.chance.choice([*FAULTS, NOT_FOUND]))
                told[target] = None
        has_definition, window, board = told.values()
        return bool(has_definition), window, board


def by_result(rows):
    found = {(kernel_id, name): tuple(rest) for kernel_id, name, *rest in rows}
    assert len(found) == len(rows)
    return found


def reshuffle(site, chance):
    """Move, swap, rename and delist kernels, each kernel in one way a night. Returns which ways."""
    a, b, *others = chance.sample([n for n in site.kernels if site.ids_of(n)], 6)
    gone = [number for number in site.kernels if not site.ids_of(number)]
    unused = 1 + max(KERNELS, *(n for ids in site.shown_as.values() for n in ids), site.last_id)
    drawn = {way for way in ("swap", "move", "rename", "delist", "return") if chance.random() < 0.6}
    if "swap" in drawn:
        site.shown_as |= {a: site.ids_of(b), b: site.ids_of(a)}
    if "move" in drawn:
        site.shown_as[others[0]] = [unused]
    if "rename" in drawn:
        site.kernels[others[1]]["name"] += "_renamed"
    if "delist" in drawn:
        site.shown_as[others[2]] = []
    if "return" in drawn and gone:
        site.shown_as[gone[0]] = [unused + 1]
    site.last_id = unused + 1
    return drawn


@pytest.fixture
def duplicating(monkeypatch):
    """The nights and kernel ids for which the connector gives a record twice."""
    chosen, apply = set(), KernelNight.apply

    def apply_and_duplicate(night, ledger, names):
        apply(night, ledger, names)
        if (night._now, night._kernel_id) in chosen:
            twice = SolEntry(night.scope, "twice", "twice", "twice", "", reason="invalid")
            night._batch.records += [twice, twice]

    monkeypatch.setattr(KernelNight, "apply", apply_and_duplicate)
    # Worker processes would not have the fault.
    monkeypatch.setattr("connectors.workers.pool.WORKERS", 1)
    return chosen


def live_through(mishap, project, back_up_url, chance):
    """One night's ingest, and what befalls it."""
    if mishap == "restore":
        shutil.rmtree(project.data_dir)
        project.ingest()
        restore(project.folder, back_up_url)
        steps.publish(project.folder)
    elif mishap == "interrupt":
        with interrupted_in_a_query(), pytest.raises(KeyboardInterrupt):
            project.ingest()
        steps.publish(project.folder)
    else:
        if mishap in ("journal", "packs", "publications"):
            for harm in (flip_a_bit, empty):
                harm(
                    chance.choice(
                        [p for p in archived(project, f"{mishap}/[02]*") if p.stat().st_size]
                    )
                )
            if mishap == "packs":
                harmed = zip((flip_a_bit, empty), archived(project, "objects/*/*"), strict=True)
                for harm, path in harmed:
                    harm(path)
            scatter_strays(project.folder.archive.root)
        project.ingest()


def assert_rebuild_agrees(project, back_up_url):
    published = project.tables(*TABLES)
    restore(project.folder, back_up_url)
    project.rebuild()
    assert project.tables(*TABLES) == published


def test_the_warehouse_its_past_and_its_rebuild_agree_with_the_model(
    tmp_path, repository, duplicating
):
    chance, site = random.Random(2), RenumberingSite()
    site.last_id, ways = 0, set()
    history = {FIRST_NIGHT - timedelta(days=1): {}}
    reasons, ever_counted, url = set(), set(), str(tmp_path / "back-up")
    fate = random.Random(3)
    mishaps = dict(zip((1, 3, 5, 6, 7, 9), fate.sample(MISHAPS, len(MISHAPS)), strict=True))
    times = list(accumulate(fate.choice([1, 6, 12, 24]) for _ in range(NIGHTS)))
    with site.serve() as site.url:
        project = Project(tmp_path / "data", repository.path, site.url)
        # As format 1 stored them, so that no pack holds them.
        for source in (problem_source(), problem_source("x @ x.T")):
            put_as_single_file(project.folder.archive, source.encode())
        contests = {}
        for _ in range(KERNELS):
            kernel = Kernel(site, project)
            # In no collection, whose board would be a third feed of names.
            kernel.definition["tags"] = ["gemm"]
            contests[kernel.id] = Contest(kernel, chance)
        for night, hours in enumerate(times):
            now, mishap = FIRST_NIGHT + timedelta(hours=hours), mishaps.get(night)
            clock = now + timedelta(days=365 * (mishap == "clock"))
            if mishap == "clock":
                # The next night will date it just before itself.
                now = FIRST_NIGHT + timedelta(hours=times[night + 1], milliseconds=-1)
            is_down = night % 6 == 4
            site.faults = {"/kernels$": SERVER_ERROR} if is_down else {}
            if night and not is_down:
                ways |= reshuffle(site, chance)
            spoilt = chance.choice(list(contests)) if night % 6 == 2 else None
            misled = {}
            """What a wrong clock makes of a model, until the next night corrects it."""
            for number, contest in contests.items():
                contest.change()
                if is_down:
                    continue
                told = contest.serve()
                if not site.ids_of(number):
                    contest.model.delist()
                elif number == spoilt:
                    duplicating.add((now, *site.ids_of(number)))
                else:
                    if mishap == "clock":
                        misled[contest] = copy.deepcopy(contest.model)
                        misled[contest].ingest(clock, *told)
                    contest.model.ingest(now, *told)
                    [contest.loaded_as] = site.ids_of(number)
            repository.commit(now.isoformat(), {EAGER: timings(relu=1.0 + night)})
            with after(hours=hours, days=365 * (mishap == "clock")):
                live_through(mishap, project, url, fate)
                if mishap or mishaps.get(night - 1) == "clock":
                    assert_rebuild_agrees(project, url)
                back_up(project.folder, url)

            assert len(project.folder.journal.sealed()) == 2 * (night + 1)
            query = "SELECT latency_ns FROM runs WHERE external_id = 'Lab/torch/level1/1_ReLU.py'"
            assert project.value(query) == (1 + night) * 10**6
            models = [(c.loaded_as, misled.get(c, c.model)) for c in contests.values()]
            runs = {(k, name): run for k, m in models for name, run in m.runs().items()}
            excluded = {
                (k, name): (why,) for k, m in models for name, why in m.exclusions().items()
            }
            assert by_result(project.rows(RANKED.format(runs="runs", ranks="ranks"))) == runs
            query = "SELECT kernel_id, external_id, reason FROM exclusions WHERE host IS NULL"
            assert by_result(project.rows(query)) == excluded
            query = (
                "SELECT external_id FROM changes "
                "WHERE change = 'new_result' AND host IS NULL AND seen_at = ?"
            )
            news = sorted({name for _, name in runs} - ever_counted)
            assert sorted(project.column(query, clock)) == news
            history[now + timedelta.resolution * (mishap == "clock")] = corrected = {
                (c.loaded_as, name): run
                for c in contests.values()
                for name, run in c.model.runs().items()
            }
            ever_counted |= {name for _, name in corrected}
            reasons |= {why for (why,) in excluded.values()}

    assert reasons == {"pending", "incorrect", "disqualified", "withdrawn"}
    assert ways == {"swap", "move", "rename", "delist", "return"}
    kinds = set(project.column("SELECT kind FROM notices"))
    assert {"held", "held_back", "empty", "overflow", "fetch"} <= kinds
    assert "restored" in project.column("SELECT change FROM changes")
    assert_past_is(history, project)
    # The third and the ninth night were held back in part, and only those are loaded alone.
    assert assert_rebuilt_alike(project) == [2, 1, 5, 1, 3]
    assert_past_is(history, project)


@pytest.mark.parametrize("seed", range(3))
def test_one_pass_gives_the_tables_and_the_past_that_the_nights_gave(tmp_path, monkeypatch, seed):
    chance, site = random.Random(seed), RenumberingSite()
    site.last_id, times = 0, list(accumulate(chance.choice([1, 12, 24]) for _ in range(8)))
    query = RANKED.format(runs="runs", ranks="ranks")
    history = {}
    with site.serve() as site.url:
        project = Project(tmp_path / "data", sol_url=site.url)
        contests = [Contest(Kernel(site, project), chance) for _ in range(10)]
        for hours in times:
            if history and chance.random() < 0.3:
                reshuffle(site, chance)
            for contest in contests:
                contest.change()
                contest.serve()
                definition = contest.kernel.definition
                if contest.happens(0.1):
                    definition["workloads"][0]["sol_ms"] *= 1.01
                if contest.happens(0.05):
                    definition["tags"] = ["L2", f"family {hours}"]
            with after(hours=hours):
                project.ingest()
            history[FIRST_NIGHT + timedelta(hours=hours)] = by_result(project.rows(query))
    assert {"new_record", "revised_bounds", "renamed"} <= {
        *project.column("SELECT change FROM changes")
    }
    # So that kernels fall into tasks otherwise than they did in the nights.
    monkeypatch.setattr("connectors.sol_execbench.normalize.CAPTURES_PER_TASK", 20)
    monkeypatch.setattr("connectors.workers.pool.WORKERS", 1)
    assert assert_rebuilt_alike(project) == [8]
    assert_past_is(history, project)
    monkeypatch.setattr("pipelines.etl.passes.MOST_NIGHTS", 3)
    assert assert_rebuilt_alike(project) == [3, 3, 2]


def assert_past_is(history, project):
    """At each ingest, and a moment before the next."""
    query = RANKED.format(runs="runs_as_of($1)", ranks="ranks_as_of($1)")
    before = {}
    for at, runs in history.items():
        assert by_result(project.rows(query, at - timedelta(microseconds=1))) == before
        assert by_result(project.rows(query, at)) == runs
        before = runs
