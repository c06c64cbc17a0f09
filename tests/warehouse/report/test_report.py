"""The report as a file: the command, and what the page embeds."""

import re
import subprocess
import sys

import duckdb
import orjson

from warehouse import schema
from warehouse.report import render_report


def embedded(project):
    with project.folder.store.read() as connection:
        page = render_report(connection)
    [text] = re.findall(r'<script id="data" type="application/json">(.*?)</script>', page)
    return {
        name: [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]]
        for name, result in orjson.loads(text).items()
    }


def test_the_command_writes_the_same_page_each_time(kb, tmp_path):
    kb.ingest()
    first, second = tmp_path / "new folder" / "a.html", tmp_path / "b.html"
    for out in (first, second):
        assert kb.invoke("report", "--out", out).exit_code == 0
    assert first.read_bytes() == second.read_bytes()
    assert "Scaling Intelligence Lab" in first.read_text(encoding="utf-8")


def test_without_a_warehouse_an_earlier_page_is_kept(kb, tmp_path):
    out = tmp_path / "report.html"
    out.write_text("earlier")
    result = kb.invoke("report", "--out", out)
    assert (result.exit_code, out.read_text()) == (1, "earlier")
    assert "has no warehouse yet" in result.stderr


def test_a_place_that_cannot_be_written_is_named(kb, tmp_path):
    kb.ingest()
    (tmp_path / "file").touch()
    result = kb.invoke("report", "--out", tmp_path / "file" / "report.html")
    assert result.exit_code == 1
    assert str(tmp_path / "file") in result.stderr


def test_rendering_imports_neither_bokeh_nor_pandas(kb):
    kb.ingest()
    program = (
        "import sys, pathlib, warehouse.report, warehouse.store\n"
        "with warehouse.store.Store(pathlib.Path(sys.argv[1])).read() as connection:\n"
        "    warehouse.report.render_report(connection)\n"
        "print({'bokeh', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, kb.data_dir]) == b"set()\n"


def test_credits_are_escaped():
    with duckdb.connect() as connection:
        schema.create(connection)
        connection.execute(
            "INSERT INTO source_history (source, scope, added_by, title, publisher, url, licence) "
            "VALUES ('kernelbench', 'kernelbench', 1, 'Title', '<b>Lab</b>', 'about:blank', 'MIT')"
        )
        assert "<p>&lt;b&gt;Lab&lt;/b&gt;</p>" in render_report(connection)


def test_a_quiet_ingest_hides_no_news(sol, site):
    site.enter(1, 1, 0.02)
    sol.ingest()
    site.enter(1, 2, 0.01)
    sol.ingest()
    sol.ingest()
    data = embedded(sol)
    assert [(c["change"], c["implementation"]) for c in data["changes"]] == [
        ("new_record", "Team 2"),
        ("new_result", "Team 2"),
    ]
    assert {(c["is_first"], c["is_newest"]) for c in data["change_counts"]} == {(False, False)}


def test_many_new_results_do_not_crowd_out_a_disqualification(sol, site):
    cheat = site.enter(2, 999, 0.5)
    sol.ingest()
    cheat["is_disqualified"] = True
    for user in range(1, 251):
        site.enter(1, user, 0.02)
    sol.ingest()
    changes = embedded(sol)["changes"]
    assert (len(changes), changes[0]["total"]) == (200, 252)
    assert [change["change"] for change in changes[:3]] == ["new_record", "excluded", "new_result"]
