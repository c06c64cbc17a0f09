"""Keep the module paths of earlier releases importable. Nothing is loaded until one is used."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_COMMANDS = "changes demo export imports ingest rebuild report show sql status top ui"
_ANSWERS = "answer evaluation replacement timings trace"

MOVED: dict[str, str | tuple[str, ...]] = {
    "connectors.files": "kernelrank._disk",
    "connectors.kernelbench.clone": "connectors.git",
    "connectors.sol_execbench.deadline": "connectors.deadline",
    "pipelines.commands": "pipelines.cli.commands",
    **{f"pipelines.commands.{n}": f"pipelines.cli.commands.{n}" for n in _COMMANDS.split()},
    "pipelines.folder": "pipelines.etl.folder",
    "pipelines.import_answers": "pipelines.cli.import_answers",
    **{
        f"pipelines.import_answers.{n}": f"pipelines.cli.import_answers.{n}"
        for n in _ANSWERS.split()
    },
    "pipelines.import_lineage": "pipelines.orchestration.import_lineage",
    "pipelines.importing": "pipelines.etl.importing",
    "pipelines.instance": "pipelines.orchestration.instance",
    "pipelines.launch": "pipelines.cli.launch",
    "pipelines.loading": "pipelines.etl.loading",
    "pipelines.matching": "pipelines.cli.matching",
    "pipelines.nightly": "pipelines.orchestration.nightly",
    "pipelines.options": ("pipelines.cli.options", "warehouse.answers"),
    "pipelines.previews": "pipelines.orchestration.previews",
    "pipelines.sample": ("pipelines.etl.sample",),
    "pipelines.sample.content": (
        "connectors.sol_execbench.sample",
        "connectors.kernelbench.sample",
    ),
    "pipelines.sample.leaderboard": "connectors.sol_execbench.sample_server",
    "pipelines.sample.repository": (
        "connectors.sample_repository",
        "connectors.kernelbench.sample",
    ),
    "pipelines.source_assets": "pipelines.orchestration.source_assets",
    "pipelines.steps": "pipelines.etl.steps",
    "pipelines.terminal": ("pipelines.cli.terminal", "pipelines.etl.text"),
    "pipelines.warehouse_assets": "pipelines.orchestration.warehouse_assets",
    "pipelines.webhook": "pipelines.etl.webhook",
}
"""By old path, the module that it is now, or the modules among which its names were shared out."""


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        now = MOVED[module.__name__]
        if isinstance(now, str):
            sys.modules[module.__name__] = import_module(now)
            return
        names: dict[str, Any] = {}
        for heir in reversed(now):
            names |= vars(import_module(heir))
        vars(module).update({name: value for name, value in names.items() if name[0] != "_"})


# First, or a moved package's own path would load its modules a second time.
sys.meta_path.insert(0, _Finder())
