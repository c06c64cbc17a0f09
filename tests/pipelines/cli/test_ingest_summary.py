import json

from tests.support.damage import archived, lose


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
