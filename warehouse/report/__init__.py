"""The report: one HTML page that holds its own data, styles and scripts."""

from warehouse.report.page import render_report

__all__ = ["render_report"]
