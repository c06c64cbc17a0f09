"""Merge the leaderboard into DuckDB with dlt, then rank it: python -m ... URL FOLDER"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dlt  # type: ignore[import-not-found]

from benchmarks.baseline import api

Row = dict[str, Any]
# Their keys differ by kernel, so flattening them would make a column for every name.
FREE_FORM = ("axes", "inputs", "outputs")
AS_JSON = {"data_type": "json"}


def resources(client: api.Api) -> list[Any]:
    kernel_ids = client.kernel_ids()

    def replies(targets: list[str]) -> Iterator[Row]:
        return (response.json()["data"] for response in client.get(targets))

    def submissions() -> Iterator[list[Row]]:
        for window in replies(api.windows(kernel_ids)):
            yield window["submissions"]

    def board_rows(kind: str, numbers: list[int]) -> Iterator[list[Row]]:
        for board in replies(api.boards(kind, numbers)):
            place = {k: board[k] for k in (f"{kind}_id", "gpu_type", "evaluation_stack_version")}
            yield [place | row for row in board["rankings"] if not row.get("is_reference")]

    def merged(name: str, rows: Iterator[Any], key: list[str], **hints: Any) -> Any:
        return dlt.resource(rows, name=name, write_disposition="merge", primary_key=key, **hints)

    board = ["gpu_type", "evaluation_stack_version"]
    return [
        merged(
            "kernels",
            replies(api.definitions(kernel_ids)),
            ["id"],
            columns={name: AS_JSON.copy() for name in FREE_FORM},
            nested_hints={"workloads": dlt.mark.make_nested_hints(columns={"axes": AS_JSON})},
        ),
        merged("submissions", submissions(), ["id"]),
        merged("boards", board_rows("kernel", kernel_ids), ["kernel_id", *board, "submission_id"]),
        merged(
            "collection_boards",
            board_rows("collection", list(api.COLLECTIONS)),
            ["collection_id", *board, "user_id"],
        ),
    ]


def main(url: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pipeline = dlt.pipeline(
        "leaderboard",
        pipelines_dir=str(folder / "pipelines"),
        destination=dlt.destinations.duckdb(str(folder / "baseline.duckdb")),
        dataset_name="sol",
    )
    pipeline.run(resources(api.Api(url)), loader_file_format="parquet")
    with pipeline.sql_client() as sql:
        sql.execute_sql(Path(__file__).with_name("ranks.sql").read_text())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
