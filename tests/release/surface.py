"""Describe what a release offers to programs: python -m tests.release.surface > FILE

Run it in a checkout of the release, and store the result beside this file, named by its commit.
"""

import ast
import importlib
import inspect
import json
from pathlib import Path

import click
import duckdb

PACKAGES = ("connectors", "kernelrank", "pipelines", "warehouse")


def parameters_of(target):
    """Each as [name, kind, is_required]."""
    try:
        parameters = inspect.signature(target).parameters.values()
    except (TypeError, ValueError):
        return []
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        [each.name, each.kind.name, each.default is each.empty and each.kind not in variadic]
        for each in parameters
        if not each.name.startswith("_")
    ]


def defined_in(body):
    for node in body:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                yield name, node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
                yield name, None


def python_names():
    """By `module:dotted.name`, the parameters of what can be called."""
    names = {}
    for path in sorted(path for package in PACKAGES for path in Path(package).rglob("*.py")):
        parts = [part for part in path.with_suffix("").parts if part != "__init__"]
        if any(part.startswith("_") for part in parts):
            continue
        module = importlib.import_module(".".join(parts))
        names[f"{module.__name__}:"] = []
        for name, node in defined_in(ast.parse(path.read_text()).body):
            if name.startswith("_"):
                continue
            target = getattr(module, name)
            names[f"{module.__name__}:{name}"] = parameters_of(target) if node else []
            for member, inner in defined_in(node.body if isinstance(node, ast.ClassDef) else []):
                if inner and not member.startswith("_"):
                    method = getattr(target, member)
                    names[f"{module.__name__}:{name}.{member}"] = parameters_of(method)
    return names


def flags_of(command, path="kernelrank"):
    context = click.Context(command)
    flags = {path: sorted(flag for each in command.get_params(context) for flag in each.opts)}
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        flags |= flags_of(command.get_command(context, name), f"{path} {name}")
    return flags


def relations():
    """The typed columns of each table, view and table macro; the parameters of other macros."""
    from warehouse import schema

    listing = """
        SELECT table_name, NULL, 'table' FROM information_schema.tables
        UNION ALL
        SELECT function_name, parameters, function_type FROM duckdb_functions() WHERE NOT internal
        ORDER BY 1
    """
    found = {}
    with duckdb.connect() as connection:
        schema.create(connection)
        for name, parameters, kind in connection.execute(listing).fetchall():
            if parameters is not None:
                name += f"({', '.join(['NULL'] * len(parameters))})"
            described = (
                [] if kind == "macro" else connection.sql(f"DESCRIBE FROM {name}").fetchall()
            )
            found[name] = [f"{column} {kind}" for column, kind, *_ in described]
    return found


def interface():
    """By kind and owner, the names that users write."""
    from pipelines.cli import kernelrank
    from pipelines.definitions import defs
    from pipelines.settings import Settings
    from warehouse.catalog import SQL_FOLDER

    keys = [spec.key.to_user_string() for spec in defs.resolve_all_asset_specs()]
    statements = [path.stem for path in (SQL_FOLDER / "statements").rglob("*.sql")]
    return {
        "flags": flags_of(kernelrank),
        "settings": {"names": sorted(Settings.model_fields)},
        "dagster": {
            "assets": sorted(keys),
            "jobs": [job.name for job in defs.jobs],
            "schedules": [schedule.name for schedule in defs.schedules],
        },
        "statements": {"names": sorted(statements)},
        "columns": relations(),
    }


if __name__ == "__main__":
    sections = []
    for title, entries in ({"python": python_names()} | interface()).items():
        lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items()]
        sections.append(f'"{title}": {{\n' + ",\n".join(lines) + "\n}")
    print("{" + ",\n".join(sections) + "}")
