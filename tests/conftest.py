import gc
import os
import re
import shutil
import sys

import pytest
from hypothesis import settings

from tests.support.databases import DATABASES
from tests.support.importer import Importer
from tests.support.project import NO_REPOSITORY, NO_SITE, Project
from tests.support.reference import PIN, kernelbench_clone, standin
from tests.support.upstreams import Site, small_repository
from warehouse import store

IN_MEMORY = "/dev/shm"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# As in the command, whose imports the default would scan again and again.
gc.set_threshold(200_000, 50, 100)


def pytest_configure():
    """No test may reach the live services, or be steered by the developer's own settings."""
    for name in list(os.environ):
        is_setting = name.startswith(("KERNELRANK_", "DAGSTER_", "GITHUB_", "CI_"))
        if is_setting and name != "KERNELRANK_REFERENCE_DATA":
            del os.environ[name]
    # With it, the pytest-benchmark that a test starts would time nothing.
    os.environ.pop("PYTEST_XDIST_WORKER", None)
    for source in ("KERNELBENCH", "LIGER", "KERNELINDEX", "AISIMULATE", "AICONFIGURATOR"):
        os.environ[f"KERNELRANK_{source}_REPO"] = NO_REPOSITORY
    os.environ["KERNELRANK_SOL_URL"] = NO_SITE
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    # Its idle threads spin in each process that imports NumPy.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if _has_room_for_tests(IN_MEMORY):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", IN_MEMORY)


def _has_room_for_tests(folder):
    if not os.access(folder, os.W_OK):
        return False
    allows_programs = not os.statvfs(folder).f_flag & os.ST_NOEXEC
    return allows_programs and shutil.disk_usage(folder).free > 4 * 10**9


def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that no process is left alone with one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    is_real = "real" in re.split(r"[\W_]", item.nodeid)
    DATABASES.is_plain = is_real or item.get_closest_marker("plain_duckdb") is not None
    # A refused import leaves one, which may have other settings than this test's.
    store._declared_ahead.clear()
    # Tests that do without Dagster do not wait for its import.
    if "dagster" in sys.modules:
        from tests.support import dagster_storage

        dagster_storage.install()


@pytest.fixture(scope="session", autouse=True)
def _reuse_databases(tmp_path_factory):
    DATABASES.install(tmp_path_factory.mktemp("databases"))


@pytest.fixture
def site():
    """A leaderboard with two kernels and no submissions."""
    site = Site()
    site.add_kernel("001_norm", ["L1", "normalization", "model:tiny"])
    site.add_kernel("002_gemm", ["L1", "gemm"], width=1024)
    with site.serve() as site.url:
        yield site


@pytest.fixture
def repository(tmp_path):
    return small_repository(tmp_path / "upstream")


@pytest.fixture
def sol(tmp_path, site):
    """A project that reads only the leaderboard."""
    return Project(tmp_path / "data", sol_url=site.url)


@pytest.fixture
def kb(tmp_path, repository):
    """A project that reads only KernelBench."""
    return Project(tmp_path / "data", repository.path)


@pytest.fixture
def both(tmp_path, repository, site):
    return Project(tmp_path / "data", repository.path, site.url)


@pytest.fixture
def user(public, tmp_path):
    """An importer with a copy of the module's own `public` project."""
    return Importer.copy_of(public, tmp_path / "data")


@pytest.fixture(scope="session")
def real_sol(tmp_path_factory):
    """The real leaderboard data, ingested. Shared, so read only."""
    project = Project(tmp_path_factory.mktemp("real_sol"), sol_url=standin().start())
    assert project.ingest() == []
    return project


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """Both real sources, ingested. Shared, so read only."""
    project = Project(tmp_path_factory.mktemp("real"), kernelbench_clone(), standin().start())
    project.configure(kernelbench_ref=PIN)
    assert project.ingest() == []
    return project


@pytest.fixture(scope="module")
def browser():
    """Not kept longer, since Playwright's running event loop would stop Dagster's own."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("no chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    # Drawing in software on an emulated graphics card takes longer than drawing without one.
    quiet += ["--disable-gpu", "--disable-software-rasterizer"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
