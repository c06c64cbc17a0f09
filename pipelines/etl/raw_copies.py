"""`raw_files.archive_path` promises a gzip file for each reply, which a pack is not.

The copies can be made again from the archive, so they are neither synced nor backed up.
"""

from contextlib import suppress

from connectors.archive import Damaged
from pipelines.etl.folder import DataFolder
from warehouse.schema import Connection

_WANTED = """
    SELECT DISTINCT raw_sha256, archive_path FROM raw_files JOIN ingest_log USING (ingest_id)
    WHERE ? OR published_at IS NULL
"""


def write_copies(connection: Connection, folder: DataFolder) -> None:
    """Of what is about to be published, or of everything if the copies are new or deleted."""
    marker = folder.path / "raw/README"
    for sha256, name in connection.execute(_WANTED, [not marker.exists()]).fetchall():
        path = folder.path / name
        # A load has reported whatever it needed and the archive lacks.
        with suppress(Damaged):
            content = folder.archive.gzipped(sha256)
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    marker.parent.mkdir(exist_ok=True)
    marker.write_text("Copies from the archive. If deleted, they return with the next ingest.\n")
