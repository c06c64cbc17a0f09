"""The benchmark tools whose files can be imported. A new one is a file here and a line below."""

FORMATS = {
    "github-action": "the data.js that github-action-benchmark keeps",
    "nvbench": "the JSON file that NVBench writes",
    "pytest-benchmark": "the JSON file that pytest-benchmark writes",
    "google-benchmark": "the JSON file that Google Benchmark writes",
    "liger": "the CSV file that Liger-Kernel's benchmark scripts write",
    "csv": "a plain CSV file with a name and a time in each row",
    "triton": "the CSV file that Triton's perf_report saves",
}
"""By the name of its module, with `-` for `_`, which states a `connectors.measurements.Format` as
FORMAT. A file is of the first format that recognizes it."""
