// A section appears when the warehouse has something to put in it.

function reveal(id, rows, show) {
  if (rows.length === 0) return;
  byId(id).hidden = document.querySelector(`nav [href="#${id}"]`).hidden = false;
  show();
}

Bokeh.logger.set_level("warn");
showTotals();
showHealth();
reveal("changes", data.change_counts, showChanges);
reveal("imports", data.own_imports, showImports);
reveal("kernels", data.kernels, showKernels);
reveal("standings", data.standings, showStandings);
reveal("compile", data.comparisons, showCompile);
