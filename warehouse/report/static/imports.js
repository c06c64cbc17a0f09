// The user's own traces, evaluations and timings.

const TRACE_COLUMNS = [
  textColumn("Trace", "name", (t) => [t.name, small([t.hardware].flat().join(", "))]),
  nameColumn("Kernel", "operation", (t) => breakable(t.operation)),
  richColumn("Workloads", "workloads_timed", (t) => `${t.workloads_timed} / ${count(t.workloads)}`),
  numberColumn("Latency", "latency_ns", duration, "Geometric mean over the timed workloads"),
  numberColumn("Score", "sol_score", score, "A failed or missing workload scores 0"),
  numberColumn("Board's best", "best_score", score),
  textColumn("Projected rank", "projected_rank", (t) => [
    count(t.projected_rank),
    small(t.why_unranked ?? joined(t.stack, `against ${counted(t.board_size ?? 0, "team")}`)),
  ]),
];

const IMPORT_COLUMNS = [
  textColumn("Name", "name"),
  textColumn("Kind", "kind"),
  numberColumn("Level", "level", count),
  textColumn("Host", "host"),
  numberColumn("Records", "records", count),
  numberColumn("Excluded", "excluded", count),
  numberColumn("Imported", "imported_at", minute),
];

function showOwn(id, label, columns, rows, view) {
  byId(id).parentElement.hidden = rows.length === 0;
  new Table(byId(id), { label, columns }).show(rows, cutNote(rows, view));
}

function showImports() {
  const thresholds = data.own_evaluations[0]?.thresholds ?? [];
  const evaluationColumns = [
    textColumn("Evaluation", "name"),
    numberColumn("Level", "level", count),
    textColumn("Baseline", "baseline"),
    numberColumn("Problems", "problems", count),
    ...thresholds.map((p, i) => numberColumn(`p = ${p}`, i, percent)),
  ];
  // Each share becomes a field named by its position, so that its column sorts.
  const evaluations = data.own_evaluations.map((row) => ({ ...row, ...row.shares }));
  showOwn("projection-table", "Traces", TRACE_COLUMNS, data.own_traces, "projections");
  showOwn("fast-p-table", "Evaluations", evaluationColumns, evaluations, "fast_p");
  showOwn("import-table", "Imports", IMPORT_COLUMNS, data.own_imports, "imports");
}
