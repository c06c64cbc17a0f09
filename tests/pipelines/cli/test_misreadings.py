"""Ids and text are taken for what they are, and the sample for a sample."""

import json
import re
import subprocess

import pytest

from tests.support.project import KERNELRANK, Project

NAME = "核函数 Zoë µ"
LOCALES = [
    {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    {"PYTHONIOENCODING": "latin-1"},
]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("sample") / "data")
    project.folder.claim_for_sample()
    project.ingest()
    return project


@pytest.mark.parametrize("command", ["show", "cite"])
def test_a_missing_submission_s_number_is_no_digest(sample, command):
    digest = sample.value("SELECT max(run_digest) FROM runs WHERE run_digest ~ 'sha256:\\d{5}.*'")
    number = digest[7:12]
    refused = sample.invoke(command, number)
    assert refused.exit_code == 1 and f"no submission has the number {number}" in refused.stderr
    assert digest in sample.invoke(command, f"sha256:{number}").stdout


@pytest.mark.parametrize("locale", LOCALES, ids=["ascii", "latin-1"])
def test_data_is_utf_8_in_any_locale(sample, locale):
    query = f"SELECT '{NAME}' AS name, length('{NAME}') AS letters"
    for argument in (query, "-"):
        printed = subprocess.check_output(
            [KERNELRANK, "sql", argument, "--format", "csv"],
            input=query.encode(),
            env=sample.settings.as_environment() | locale,
        )
        assert printed.decode().splitlines() == ["name,letters", f"{NAME},{len(NAME)}"]


def test_each_answer_from_the_sample_says_so(sample, tmp_path):
    [(digest, operation, team)] = sample.rows(
        "SELECT run_digest, operation, user_id FROM runs WHERE source = 'sol-execbench' LIMIT 1"
    )
    asked = [("show", digest), ("cite", digest), ("top", operation), ("changes",)]
    for arguments in (*asked, ("team", f"sol-execbench/{team}")):
        for form in ([], ["--json"]):
            printed = re.sub(r"\s+", " ", sample.invoke(*arguments, *form).stdout)
            assert "This is the invented sample" in printed, arguments
    sample.invoke("export", tmp_path, "--source", "kernelbench")
    [caveat] = json.loads((tmp_path / "EXPORT.json").read_text())["caveats"]
    assert (tmp_path / "ATTRIBUTION.txt").read_text().startswith(caveat)
