from collections import Counter


def runs_by_family(project, source):
    """Of a real source, all of whose cards and operations the vocabulary knows."""
    runs = project.rows("SELECT family, gpu FROM runs WHERE source = ?", source)
    assert not [run for run in runs if None in run]
    return Counter(family for family, _ in runs)
