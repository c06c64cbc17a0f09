import json

from tests.support.damage import archived, lose
from tests.support.upstreams import COMPILED, EAGER, timings


def test_a_night_that_is_not_loaded_gets_no_counts_and_blames_no_unused_source(sol, site):
    site.enter(1, 1, 0.02)
    sol.ingest()
    site.enter(1, 2, 0.01)
    sol.ingest()
    lose(archived(sol, "journal/*")[0])
    said = sol.invoke("ingest")
    assert (said.exit_code, "cannot be loaded" in said.stderr) == (1, True)
    assert "sol-execbench" not in said.stdout.partition("Published")[0]
    statuses = json.loads(sol.invoke("status", "--json").stdout)
    assert [row["source"] for row in statuses if row["failures"]] == ["sol-execbench", "archive"]


def test_the_summary_and_a_citation_tell_of_retired_timings(kb, repository):
    kept = {EAGER.replace("Lab", "New"): timings()}
    repository.commit("2026-02-01T00:00:00Z", kept | {EAGER: None, COMPILED: None})
    said = kb.invoke("ingest").stdout
    retired = kb.rows("SELECT run_digest FROM all_runs ANTI JOIN runs USING (run_digest)")
    assert f"Of kernelbench's results, {len(retired)} are retired" in said
    assert f"Another {len(retired)} results are retired" in kb.invoke("rebuild").stdout
    marked = "SELECT run_digest FROM citations WHERE contains(bibtex, 'Since deleted upstream')"
    assert sorted(kb.rows(marked)) == sorted(retired) != []
