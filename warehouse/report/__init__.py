"""The report and a comparison: each one HTML page that holds its own data, styles and scripts."""

from warehouse.report._comparison import render_comparison
from warehouse.report.page import render_report

__all__ = ["render_comparison", "render_report"]
