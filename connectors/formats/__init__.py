"""The benchmark tools whose files can be imported. A new one is a file here and a line below."""

FORMATS = {
    "liger": "the CSV file that Liger-Kernel's benchmark scripts write",
}
"""By the name of its module, with `-` for `_`, which states a `connectors.measurements.Format` as
FORMAT. A file is of the first format that recognizes it."""
