"""with_otava.py CSV OUT writes the change points that Apache Otava finds as it comes, as JSON."""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

from otava.series import Metric, Series  # type: ignore[import-not-found]

if __name__ == "__main__":
    times = defaultdict(list)
    with Path(sys.argv[1]).open(newline="") as file:
        for row in csv.DictReader(file):
            times[row["name"]].append(float(row["time_ns"]))
    turns = list(range(max(map(len, times.values()))))
    series = Series("planted", None, turns, {name: Metric() for name in times}, times, {})
    found = series.analyze().change_points
    places = {name: [int(point.index) for point in points] for name, points in found.items()}
    Path(sys.argv[2]).write_text(json.dumps(places))
