"""Many leaderboard tests that share their ingests, because each ingest takes most of a second.

A story is a generator that has a kernel to itself. It changes the site, yields for an ingest,
and then asserts. All stories of a module are played side by side, and each is a test of its own.
"""

from datetime import UTC, datetime, timedelta

import duckdb
import pytest
import time_machine

from tests.support.project import Project
from tests.support.rebuilding import assert_rebuilt_alike
from tests.support.upstreams import Site

FIRST_NIGHT = datetime(2026, 9, 1, 3, tzinfo=UTC)
SERVER_ERROR = (500, b'{"detail": "Internal Server Error"}')
NOT_FOUND = (404, b'{"detail": "Not Found"}')


def after(**delta):
    """Stop the clock at this long after the first night."""
    return time_machine.travel(FIRST_NIGHT + timedelta(**delta), tick=False)


def name_of(row):
    return f"submission/{row['id']}"


def names(*rows):
    return {name_of(row) for row in rows}


class Kernel:
    """One story's kernel: upstream, and in the warehouse after the latest ingest."""

    def __init__(self, site, project):
        self.site, self.project, self.connection = site, project, None
        self.name = f"{len(site.kernels) + 1:03}_story"
        self.definition = site.add_kernel(self.name, ["L1", "gemm"])
        self.id = self.definition["id"]
        self.kernel_target = f"/kernels/{self.id}$"
        self.window_target = f"/submissions?kernel_id={self.id}&"
        self.board_target = f"/leaderboard/kernel/{self.id}/B200?evaluation_stack_version=v1.1"

    def enter(self, user, latency_ms, **other):
        """Users are numbered within the story."""
        return self.site.enter(self.id, 1000 * self.id + user, latency_ms, **other)

    def enter_field(self, size):
        """One result each from so many users, the first the best."""
        return [self.enter(user, (10 + user) / 1000) for user in range(size)]

    def show_on_board(self, *rows, stack="v1.1"):
        """Returns the board's rows, for editing."""
        keys = ("user_id", "username", "sol_score", "latency_ms", "submitted_at")
        self.site.boards[self.id, stack] = [
            {"rank": rank, "submission_id": row["id"], **{key: row[key] for key in keys}}
            for rank, row in enumerate(rows, start=1)
        ]
        return self.site.boards[self.id, stack]

    def show_in_window(self, *rows):
        self.site.windows[self.id] = list(rows)

    def break_(self, target, reply=SERVER_ERROR):
        self.site.faults[target] = reply

    def mend(self):
        for target in (self.kernel_target, self.window_target, self.board_target):
            self.site.faults.pop(target, None)

    def rows(self, query, *parameters):
        return self.connection.execute(query, parameters).fetchall()

    def runs(self, column="latency_ns"):
        rows = self.rows(
            f"SELECT external_id, {column} FROM runs JOIN ranks USING (run_digest, comparison_key) "
            "WHERE kernel_id = ?",
            self.id,
        )
        assert len(rows) == len(dict(rows)), "a result counts twice"
        return dict(rows)

    def counted(self):
        return set(self.runs())

    def excluded(self, column="reason"):
        query = f"SELECT external_id, {column} FROM exclusions WHERE kernel_id = ?"
        rows = self.rows(query, self.id)
        assert len(rows) == len(dict(rows)), "a record is excluded twice"
        return dict(rows)

    def changes(self):
        return set(self._tonight("change, external_id", "changes", "operation = ?", self.name))

    def notices(self):
        return set(self._tonight("level, kind", "notices", "scope = ?", f"kernel/{self.id}"))

    def messages(self):
        found = self._tonight("message", "notices", "scope = ?", f"kernel/{self.id}")
        return "\n".join(message for (message,) in found)

    def _tonight(self, columns, view, condition, value):
        newest = "ingest_id = (SELECT max(ingest_id) FROM ingests)"
        return self.rows(f"SELECT {columns} FROM {view} WHERE {newest} AND {condition}", value)


class Stories:
    def __init__(self, hours=range(0, 240, 24)):
        """`hours` tells when the ingests are, counted from the first."""
        self._hours, self._stories = hours, {}

    def __call__(self, story):
        return self.each({"": ()})(story, is_alone=True)

    def each(self, cases):
        """Tell a story once for each of the named tuples of further arguments."""

        def register(story, is_alone=False):
            for case, arguments in cases.items():
                self._stories[story.__name__, case] = (story, arguments)

            def test(played, case):
                if error := played[story.__name__, case]:
                    raise error

            if is_alone:
                return lambda played: test(played, "")
            return pytest.mark.parametrize("case", cases)(test)

        return register

    def fixture(self):
        """Assign this to `played` in the module."""

        @pytest.fixture(scope="module")
        def played(tmp_path_factory):
            site = Site()
            with site.serve() as site.url:
                return self._play(site, Project(tmp_path_factory.mktemp("data"), sol_url=site.url))

        return played

    def _play(self, site, project):
        """The error of each story, or None."""
        outcomes, running = {}, {}
        for key, (story, arguments) in self._stories.items():
            kernel = Kernel(site, project)
            running[key] = (kernel, story(kernel, *arguments))

        def advance(connection):
            for key, (kernel, steps) in list(running.items()):
                kernel.connection = connection
                try:
                    next(steps)
                except Exception as error:
                    outcomes[key] = None if isinstance(error, StopIteration) else error
                    kernel.mend()
                    del running[key]

        advance(None)
        for hours in self._hours:
            with after(hours=hours):
                project.ingest()
            assert project.rows("FROM load_faults") == []
            with duckdb.connect(project.data_dir / "kernelrank.duckdb", read_only=True) as reader:
                advance(reader.execute("SET search_path = 'main,internal'"))
            if not running:
                break
        assert not running, "a story needs more nights"
        assert_rebuilt_alike(project)
        return outcomes
