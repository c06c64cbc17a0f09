"""Invented rows in the form of Liger's files, and a repository that holds them."""

import csv
import io
import re

from git import Repo

from connectors.sample_repository import Repository
from tests.support.project import Project
from tests.support.reference import ROOT

MAIN_FILE = "benchmark/data/all_benchmark_data.csv"


def speed(provider="liger", ms=0.5, **cells):
    return {
        "kernel_name": "norm",
        "kernel_provider": provider,
        "kernel_operation_mode": "forward",
        "metric_name": "speed",
        "metric_unit": "ms",
        "x_name": "T",
        "x_label": "tokens",
        "x_value": 1024,
        "y_value_50": ms,
        "y_value_20": ms * 0.98,
        "y_value_80": ms * 1.02,
        "extra_benchmark_config_str": '{"H": 64, "bias": true, "dtype": "torch.bfloat16"}',
        "gpu_name": "NVIDIA H100 PCIe",
        "timestamp": "2026-01-23 15:31:39",
        "liger_version": "0.5.10",
    } | cells


def memory(provider="liger", mb=100.5, **cells):
    return speed(provider, mb, metric_name="memory", metric_unit="MB") | cells


def csv_text(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class Upstream(Repository):
    def publish(self, files, branch="main"):
        """Each file is its rows, its text, or None to delete it."""
        with Repo(self.path) as repo:
            if repo.heads:
                repo.git.checkout(*([] if branch in repo.heads else ["-b"]), branch)
        texts = {path: csv_text(c) if isinstance(c, list) else c for path, c in files.items()}
        return self.commit("2026-02-01T10:00:00Z", texts)


def project_of(upstream, data_dir):
    project = Project(data_dir)
    project.configure(sources=("liger",), liger_repo=str(upstream.path))
    return project


def documented():
    """Each query of docs/liger.md, with the output that is shown for it."""
    page = (ROOT / "docs/liger.md").read_text(encoding="utf-8")
    return re.findall(r"(?s)```sql\n(.*?)```\n\n```text\n(.*?)```", page)
