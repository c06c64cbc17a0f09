import gzip
import hashlib

from connectors.storage.disk import write_whole


def put_as_single_file(archive, content):
    """As format 1 stored it, outside any pack."""
    path = archive.single_file(hashlib.sha256(content).hexdigest())
    write_whole(path, gzip.compress(content, mtime=0))
