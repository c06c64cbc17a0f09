"""What happens to an archive's files."""


def flip_a_bit(path, at=None, bit=0):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 if at is None else at] ^= 1 << bit
    path.write_bytes(content)


def empty(path):
    path.write_bytes(b"")


def lose(path):
    path.unlink()


def archived(project, pattern):
    return sorted(project.folder.archive.root.glob(pattern))


def scatter_strays(root):
    """In each of its folders, what macOS, an editor or a broken copy leaves."""
    for folder in (
        root,
        *(root / name for name in ("journal", "packs", "publications", "objects")),
    ):
        folder.mkdir(exist_ok=True)
        for path in [path for path in folder.glob("[0-9F]*") if path.is_file()][:3]:
            path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X\xff")
        for name in (
            ".DS_Store",
            "1_a_b.jsonl.gz",
            "1_a_b.jsonl",
            "x.json.gz",
            "x.index",
            "x.pack",
        ):
            (folder / name).touch()
        (folder / "folder.index").mkdir(exist_ok=True)
