"""A package imports only from the layers below it."""

import ast

import pytest

from tests.support.reference import ROOT

FORBIDDEN = {
    "connectors": {"kernelrank", "pipelines", "warehouse", "dagster", "duckdb"},
    "warehouse": {"kernelrank", "pipelines", "connectors", "dagster", "click"},
    "pipelines": {"kernelrank"},
}


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(("package", "forbidden"), FORBIDDEN.items(), ids=FORBIDDEN)
def test_layers(package, forbidden):
    imports = {
        (str(path.relative_to(ROOT)), name)
        for path in (ROOT / package).rglob("*.py")
        for name in imported_packages(path)
    }
    assert package in {name for _, name in imports}
    assert [(path, name) for path, name in sorted(imports) if name in forbidden] == []
