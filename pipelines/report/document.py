"""Make one file of a template, its data, the styles, the modules and the chart library."""

import base64
import hashlib
import re
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pipelines.report.tables import packed, plain

FOLDER = Path(__file__).parent
QUERIES = Path(__file__).parent / "sql"
MODULES = sorted((FOLDER / "static").rglob("*.js"))
# The package chartkick is installed for this file alone: Chart.js, with its licence.
_CHART_LIBRARY = "chartkick/django/static/chartkick/Chart.bundle.js"
_RELATIVE_IMPORT = re.compile(r'(?<= from ")\.[./\w]*/(?=[\w-]+\.js")')


def render_document(template: str, data: object, **values: object) -> str:
    library = Path(str(distribution("chartkick").locate_file(_CHART_LIBRARY))).read_bytes()
    imports = plain({"imports": {path.name: _as_address(path) for path in MODULES}})
    text = plain(data)
    templates = Environment(
        loader=FileSystemLoader(FOLDER / "templates"), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template(template).render(
        data=text,
        imports=imports,
        styles=(FOLDER / "static" / "page.css").read_text(encoding="utf-8"),
        library=packed(library),
        library_hash=_hash(library),
        # Not random, so that the same data gives the same page. Data cannot hold its own hash.
        nonce=_hash(f"{imports}{text}{values}".encode()),
        **values,
    )


def render_comparison(answer: dict[str, object]) -> str:
    """One page that works offline, from the object that `kernelrank compare --json` prints."""
    return render_document("comparison.html", answer)


def _as_address(module: Path) -> str:
    """A data: address has no folder, so imports go by file name, through the import map."""
    source = _RELATIVE_IMPORT.sub("", module.read_text(encoding="utf-8"))
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"


def _hash(content: bytes) -> str:
    return base64.b64encode(hashlib.sha256(content).digest()).decode()
