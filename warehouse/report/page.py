"""Fill the template with the results of the queries in sql/report, and inline what shows them."""

import base64
import hashlib
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from warehouse.catalog import declarations
from warehouse.schema import Connection

FOLDER = Path(__file__).parent
# They run as one module, each after those whose names it uses.
SCRIPTS = "format dom table charts health changes imports kernels standings compile main"


class Result(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def render_report(connection: Connection) -> str:
    """The same warehouse gives the same page."""
    results = {query.name: _run(connection, query.sql) for query in declarations("report")}
    credits = results["credits"]
    library = _bokeh_script()
    script = "\n".join(_static(f"{name}.js") for name in SCRIPTS.split())
    templates = Environment(
        loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        credits=[dict(zip(credits.columns, row, strict=True)) for row in credits.rows],
        data=_embeddable(results),
        styles=_static("page.css"),
        library=library,
        script=script,
        script_hashes=[_hash(library), _hash(script)],
    )


def _run(connection: Connection, query: str) -> Result:
    cursor = connection.execute(query)
    return Result([column[0] for column in cursor.description], cursor.fetchall())


def _embeddable(results: dict[str, Result]) -> str:
    """JSON without a `<`, so that no name can end its script element."""
    plain = {name: result._asdict() for name, result in results.items()}
    return orjson.dumps(plain).decode().replace("<", "\\u003c")


def _static(name: str) -> str:
    return (FOLDER / "static" / name).read_text(encoding="utf-8")


def _bokeh_script() -> str:
    """Read from the installed package, which is slow to import."""
    folder = distribution("bokeh").locate_file("bokeh/server/static/js")
    names = "bokeh.min.js", "bokeh-api.min.js"
    return "\n".join(Path(str(folder), name).read_text(encoding="utf-8") for name in names)


def _hash(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
