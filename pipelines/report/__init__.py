"""The report and a comparison: each one HTML page that holds its own data, styles and scripts."""

from pipelines.report.document import render_comparison
from pipelines.report.page import render_report

__all__ = ["render_comparison", "render_report"]
