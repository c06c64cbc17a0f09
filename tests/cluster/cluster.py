"""PostgreSQL, Redis and Celery workers on loopback, started as docs/deployment.md tells."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import dagster as dg

from pipelines.orchestration.instance import CONFIG
from tests.support.serving import free_port, wait_for

EXECUTOR_CONFIG = {
    "broker": {"env": "CELERY_BROKER_URL"},
    "backend": {"env": "CELERY_RESULT_BACKEND"},
}
BIN = Path(sys.executable).parent


def program(name):
    debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))
    assert found, f"no {name} on PATH; on Debian, `apt-get install postgresql redis-server`"
    return found


class Cluster(ExitStack):
    """Closing it ends every process that it started."""

    def __init__(self, home):
        super().__init__()
        self.home = home
        self.workers = {}
        self.environment = dict(os.environ)

    def start(self):
        redis = self._start_redis()
        self.environment |= {
            "DAGSTER_HOME": str(self.home),
            "DAGSTER_POSTGRES_URL": self._start_postgres(),
            "CELERY_BROKER_URL": redis,
            "CELERY_RESULT_BACKEND": redis,
            "KERNELRANK_DATA_DIR": str(self.home / "data"),
            "KERNELRANK_EXECUTOR": "dagster_celery:celery_executor",
            "KERNELRANK_EXECUTOR_CONFIG": json.dumps(EXECUTOR_CONFIG),
        }
        shutil.copy(CONFIG.with_name("cluster") / "dagster.yaml", self.home)
        os.environ["DAGSTER_POSTGRES_URL"] = self.environment["DAGSTER_POSTGRES_URL"]
        self.callback(os.environ.pop, "DAGSTER_POSTGRES_URL")
        self.instance = self.enter_context(dg.DagsterInstance.from_config(str(self.home)))
        assert self.instance.get_runs() == []

    def _spawn(self, name, command, ready=None, stop=signal.SIGKILL, **options):
        log = self.home / f"{name}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                list(map(str, command)),
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **{"cwd": self.home} | options,
            )
        process.log = log
        self.callback(end, process, stop)

        def is_ready():
            assert process.poll() is None, log.read_text()
            return ready in log.read_text()

        if ready:
            wait_for(is_ready, name)
        return process

    def _start_redis(self):
        port = free_port()
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
        self._spawn("redis", command, "Ready to accept connections")
        return f"redis://127.0.0.1:{port}/0"

    def _start_postgres(self):
        # PostgreSQL refuses to run as root, and no other user may enter pytest's folders.
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="kernelrank-postgres-"))
        options = {"cwd": folder}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        initdb = [program("initdb"), "-D", folder, "-U", "dagster", "-A", "trust", "-E", "UTF8"]
        subprocess.run([*initdb, "--no-locale", "--no-sync"], check=True, **options)
        port = free_port()
        command = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", ""]
        self._spawn("postgres", command, "ready to accept connections", signal.SIGQUIT, **options)
        return f"postgresql+psycopg2://dagster@127.0.0.1:{port}/postgres"

    def have_workers(self, *names):
        """Starts those that are not running."""
        for name in names:
            if name not in self.workers or self.workers[name].poll() is not None:
                command = [BIN / "celery", "-A", "dagster_celery.app", "worker", "-n", f"{name}@%h"]
                options = ["--concurrency", 1, "--disable-prefetch", "--loglevel", "INFO"]
                self.workers[name] = self._spawn(name, [*command, *options], " ready.")

    def launch(self, **settings):
        """Starts a run of the nightly job, with settings as the Launchpad would give them."""
        name = f"run_{self.instance.get_runs_count()}"
        config = self.home / f"{name}.yaml"
        config.write_text(json.dumps({"resources": {"kernelrank": {"config": settings}}}))
        job = ["-m", "pipelines.definitions", "-j", "nightly", "-c", config]
        return self._spawn(name, [BIN / "dagster", "job", "execute", *job])

    def newest_run(self):
        return self.instance.get_runs(limit=1)[0]

    def steps_taken(self):
        """For each step of the newest run, its worker's name and the process that ran it."""
        logs = self.instance.all_logs(self.newest_run().run_id)
        events = [entry.dagster_event for entry in logs if entry.dagster_event]
        workers = {
            event.step_key: worker.value.partition("@")[0]
            for event in events
            if event.is_engine_event
            and (worker := event.engine_event_data.metadata.get("Celery worker"))
        }
        return {e.step_key: (workers[e.step_key], e.pid) for e in events if e.is_step_start}


def end(process, stop=signal.SIGKILL):
    """With the processes that it started."""
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, stop)
        process.wait(60)
