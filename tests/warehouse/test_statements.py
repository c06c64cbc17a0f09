import ast
import re

from warehouse.catalog import SQL_FOLDER

ROOT = SQL_FOLDER.parents[1]


def test_the_source_names_every_statement():
    """In a string, or as the end of a name that is put together, as in f"load_{name}"."""
    packages = ("connectors", "kernelrank", "pipelines", "warehouse")
    texts = [path.read_text("utf-8") for each in packages for path in (ROOT / each).rglob("*.py")]
    words = set()
    for node in (node for text in texts for node in ast.walk(ast.parse(text))):
        match node:
            case ast.Constant(str(word)) | ast.AnnAssign(ast.Name(word)):
                words.add(word)
    starts = {"", *re.findall(r'statement\(f"(\w+)\{', "".join(texts))}
    names = {path.stem for path in (SQL_FOLDER / "statements").rglob("*.sql")}
    assert "find_runs" in names
    assert names - {start + word for start in starts for word in words} == set()
