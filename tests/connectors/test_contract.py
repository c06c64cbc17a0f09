"""What every source must do. A new one is tested here, on its sample, with no change to this."""

import json
import re
import shutil
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from connectors import manifests, specs
from connectors.batch import Batch
from connectors.rows import Record
from pipelines.etl import steps
from pipelines.settings import Settings
from pipelines.sources import ALL, BY_NAME, SOURCES, UPSTREAMS
from tests.support.project import Project
from tests.support.reference import ROOT

FETCHED = [source for source in SOURCES if source.upstream]
OF_TABLES = [source for source in FETCHED if source.connector.gives_tables]
OF_RECORDS = [source for source in FETCHED if source not in OF_TABLES]
RESULTS = ("runs", "ranks", "exclusions", "manifests", "changes", "operations", "teams")
RESULTS += ("(SELECT * EXCLUDE (last_fetched_at) FROM sources)",)
RESULTS += ("table_files", "table_runs_as_of('infinity')")
every_source = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
every_upstream = pytest.mark.parametrize("source", FETCHED, ids=lambda source: source.name)
of_records = pytest.mark.parametrize("source", OF_RECORDS, ids=lambda source: source.name)
of_tables = pytest.mark.parametrize("source", OF_TABLES, ids=lambda source: source.name)


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    """Every sample, ingested once and still served. Shared, so read only."""
    project = Project(tmp_path_factory.mktemp("contract"))
    with ExitStack() as stack:
        for upstream in UPSTREAMS.values():
            project.configure(**stack.enter_context(upstream.sample()))
        project.configure(sources=(ALL,))
        assert project.ingest() == []
        yield project


@pytest.fixture
def project(sampled, tmp_path):
    project = Project(shutil.copytree(sampled.data_dir, tmp_path / "data", symlinks=True))
    project.settings = sampled.settings.model_copy(update={"data_dir": project.data_dir})
    return project


def own_row_sources(source):
    return [name for name in source.row_sources if name == source.name or name not in UPSTREAMS]


def row_sources_with_runs(project, source):
    found = project.column(
        "SELECT DISTINCT source FROM runs WHERE source IN ? ORDER BY 1", own_row_sources(source)
    )
    assert found, "the sample gives no run"
    return found


def own_options(source):
    return {k: v for k, v in source.upstream.options.model_fields.items() if k != "data_dir"}


@every_source
def test_it_has_a_name_of_its_own_and_a_credit(source):
    assert [each.name for each in SOURCES].count(source.name) == 1
    for credit in (source.connector.credit, *source.connector.other_sources.values()):
        assert credit.title and credit.publisher and credit.licence
        assert credit.url or not source.upstream


def test_the_docs_name_every_loose_module():
    loose = {path.stem for path in (ROOT / "connectors").glob("*.py")} - {"__init__"}
    named = set(re.findall(r"`connectors\.(\w+)", (ROOT / "docs/python.md").read_text()))
    assert {name for name in named if not (ROOT / "connectors" / name).is_dir()} == loose


@every_upstream
def test_its_options_are_variables_and_flags(source, sampled, monkeypatch):
    options = own_options(source)
    others = {name for other in FETCHED if other != source for name in own_options(other)}
    assert not options.keys() & others
    for name in options:
        monkeypatch.setenv(f"KERNELRANK_{name.upper()}", str(getattr(sampled.settings, name)))
    assert source.upstream.address(Settings()) == source.upstream.address(sampled.settings)
    usage = sampled.invoke("ingest", "--help").stdout
    flags = [name for name, field in options.items() if field.json_schema_extra["flag"]]
    assert flags
    assert all(f"--{name.replace('_', '-')} " in usage for name in flags)
    assert all(field.description for field in options.values())


@of_records
def test_its_runs_are_ranked_and_answered(source, sampled):
    changes = sampled.invoke("changes", "--since", "1d", "--limit", 1000).stdout
    for name in row_sources_with_runs(sampled, source):
        counts = "SELECT count(*) FROM all_runs WHERE source = $1 UNION ALL "
        counts += "SELECT count(rank) FROM all_runs NATURAL JOIN all_ranks WHERE source = $1"
        runs, ranked = sampled.column(counts, name)
        assert runs == ranked
        [(operation, leader, digest, publisher)] = sampled.rows(
            "SELECT operation, implementation, run_digest, publisher "
            "FROM leaderboard JOIN sources USING (source) "
            "WHERE source = ? AND place = 1 AND is_current ORDER BY ALL LIMIT 1",
            name,
        )
        assert leader in sampled.invoke("top", f"{name}/{operation}").stdout
        shown = " ".join(sampled.invoke("show", digest).stdout.split())
        assert all(text in shown for text in (operation, leader, digest, publisher))
        assert name in changes
    runs = sampled.value("SELECT count(*) FROM runs WHERE source IN ?", own_row_sources(source))
    assert status_of(sampled, source) == ["ok", f"{runs:,}"]


def status_of(project, source):
    status = project.invoke("status")
    assert status.exit_code == 0
    [row] = [row.split() for row in status.stdout.split("\n") if row.startswith(f"{source.name} ")]
    return row[1:3]


TABLE_RUNS = "FROM table_runs_as_of('infinity') WHERE source = ?"


@of_tables
def test_its_tables_are_ranked_counted_and_told_by_file(source, sampled):
    [(runs, ranked, last_place)] = sampled.rows(
        f"SELECT count(*), count(rank) + count_if(above_peak), max(rank) {TABLE_RUNS}", source.name
    )
    assert runs == ranked and last_place > 1
    assert status_of(sampled, source) == ["ok", f"{runs:,}"]
    files = dict(
        sampled.rows("SELECT path, upstream_rows FROM table_files WHERE source = ?", source.name)
    )
    left_out = sampled.column("SELECT detail FROM exclusions WHERE source = ?", source.name)
    assert runs + sum(int(d.split()[0].replace(",", "")) for d in left_out) == sum(files.values())
    changes = json.loads(sampled.invoke("changes", "--json").stdout)["changes"]
    told = [(c["external_id"], c["change"]) for c in changes if c["source"] == source.name]
    assert sorted(told) == [(path, "new_file") for path in sorted(files)]
    assert f"New files, {source.name}: {len(files):,}\n" in sampled.invoke("changes").stdout


KINDS = {kind.name: kind for kind in vars(manifests).values() if isinstance(kind, manifests.Kind)}
MANIFESTS_OF_RUNS = """
    WITH own AS (
        SELECT run_digest, body -> 'spec' AS spec FROM all_runs JOIN every_manifest
        ON digest = run_digest WHERE source IN $1 AND 'second_hand' NOT IN flags
    ), cited AS (
        SELECT unnest([run_digest] || json_extract_string(spec, [
            'implementationDigest', 'workloadDigest', 'protocolDigest', 'environmentDigest'
        ])) AS digest FROM own
        UNION SELECT operation_digest FROM operation_history
        WHERE source IN $1 AND scope NOT LIKE 'relayed/%'
    )
    SELECT digest, kind, body, metadata FROM every_manifest SEMI JOIN cited USING (digest)
"""


@of_records
def test_both_ways_of_making_a_manifest_give_its_stored_ones(source, sampled):
    rows = sampled.rows(MANIFESTS_OF_RUNS, row_sources_with_runs(sampled, source))
    assert len({kind for _, kind, _, _ in rows}) >= 6
    for stored in (manifests.Manifest(*row) for row in rows):
        kind, metadata = KINDS[stored.kind], json.loads(stored.metadata)
        spelled = json.loads(stored.body, parse_float=lambda n: specs.canonical_number(float(n)))
        assert kind.of_valid(spelled["spec"], metadata) == stored
        # KernelIndex's manifests come ready made, with fields that kernelrank's specs lack.
        if source.name != "kernelindex":
            assert kind(json.loads(stored.body)["spec"], metadata) == stored


@pytest.fixture(scope="module")
def exported(sampled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert sampled.invoke("export", folder).exit_code == 0
    return folder


@of_records
def test_it_is_exported_with_its_credit(source, sampled, exported):
    attribution = (exported / "ATTRIBUTION.txt").read_text()
    credits = {source.name: source.connector.credit, **source.connector.other_sources}
    written = sampled.column("SELECT source FROM read_parquet(?)", str(exported / "runs.parquet"))
    for name in row_sources_with_runs(sampled, source):
        assert all(text in attribution for text in credits[name] if text)
        assert written.count(name) == sampled.value(
            "SELECT count(*) FROM runs WHERE source = ?", name
        )


def test_second_night_changes_nothing_and_rebuild_agrees(project):
    tables = project.tables(*RESULTS)
    assert project.ingest() == []
    assert project.tables(*RESULTS) == tables
    project.rebuild()
    assert project.tables(*RESULTS) == tables


@every_upstream
def test_upstream_that_is_gone_fails_it_alone_and_loses_nothing(source, project):
    tables = project.tables(*RESULTS)
    with source.upstream.sample() as gone:
        pass
    steps.snapshot(project.settings.model_copy(update=gone), source)
    other = next(each for each in FETCHED if each != source)
    project.configure(sources=(other.name,))
    assert project.ingest()
    assert project.column("SELECT source FROM source_health WHERE failures <> []") == [source.name]
    assert project.tables(*RESULTS) == tables


GOVERNED = [source for source in OF_RECORDS if not source.connector.confirms_losses_itself]


@pytest.mark.parametrize("source", GOVERNED, ids=lambda source: source.name)
def test_a_mass_loss_waits_12_hours_with_no_code_of_its_own(source, project, monkeypatch):
    names = row_sources_with_runs(project, source)
    scopes = project.column("SELECT DISTINCT scope FROM record_history WHERE source IN ?", names)
    loaded = project.value("SELECT max(ingest_id) FROM ingests")
    sources_by_key = dict(project.rows("SELECT record_key, source FROM record_history"))

    def losing_all(snapshot, archive, memory):
        if snapshot.ingest_id <= loaded:
            yield from source.connector.normalize(snapshot, archive, memory)
            return
        for name in names:
            batch = Batch(source=name)
            held = memory.records(Record, scopes)
            batch.replace_records([r for r in held if sources_by_key[r.record_key] == name], [])
            for scope in scopes:
                batch.replace("operation_history", scope, [])
            yield batch

    losing = source._replace(connector=replace(source.connector, normalize=losing_all))
    monkeypatch.setitem(BY_NAME, source.name, losing)
    project.configure(sources=(source.name,))
    tables, start = project.tables("runs", "ranks", "leaderboard", "changes"), datetime.now(UTC)
    for hours in (0, 11.9):
        with time_machine.travel(start + timedelta(hours=hours)):
            assert project.ingest() == []
        assert project.tables(*tables) == tables
        [warning] = project.value(
            "SELECT warnings FROM source_health WHERE source = ?", source.name
        )
        assert "12 hours" in warning
    with time_machine.travel(start + timedelta(hours=12.1)):
        assert project.ingest() == []
    for view in ("runs", "operations"):
        assert project.rows(f"FROM {view} WHERE source IN ?", names) == []


def test_the_samples_workloads_have_their_labels(sampled):
    def labels(source):
        return set(sampled.column("SELECT label FROM workload_history WHERE source = ?", source))

    digests = sampled.column("SELECT workload_digest FROM workloads WHERE source = 'kernelbench'")
    assert labels("kernelbench") == {f"problem version {digest[7:19]}" for digest in digests}
    assert labels("gpu-mode") == {"2 workloads"}
    assert labels("flashinfer-bench") == {"rows=16", "rows=4096"}
    assert labels("sol-execbench") == {None}
