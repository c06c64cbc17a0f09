// The user's own traces, evaluations and timings.

// The answers come first, where a phone shows them.
const TRACE_COLUMNS = [
  textColumn("Kernel and trace", "operation", (t) => [breakable(t.operation), small(t.name)]),
  numberColumn("Score", "sol_score", score, "A failed or missing workload scores 0"),
  textColumn("Projected rank", "projected_rank", (t) => [
    count(t.projected_rank),
    small(t.why_unranked ?? joined(t.stack, `against ${counted(t.board_size ?? 0, "team")}`)),
  ]),
  numberColumn("Board's best", "best_score", score),
  numberColumn("Latency", "latency_ns", duration, "Geometric mean over the timed workloads"),
  richColumn("Workloads", "workloads_timed", (t) =>
    t.workloads == null ? MISSING : `${count(t.workloads_timed)} / ${count(t.workloads)}`,
  ),
  textColumn("GPU", "hardware"),
];

const CAVEATS = {
  other_gpu: "GPU differs",
  unnamed_gpu: "GPU not named",
  edited: "Edited since the baseline",
  assumed: "Version assumed",
  retired: "Baseline retired",
  suspicious: "Speedup over 10",
};

const caveats = (row) =>
  Object.entries(CAVEATS)
    .filter(([key]) => row[key] > 0)
    .map(([key, text]) =>
      element("small", { className: "caveat" }, `${text}: ${counted(row[key], "problem")}`),
    );

function shareColumn(p, position) {
  const made = numberColumn(`p = ${p}`, position, percent);
  return p === 1 ? made : { ...made, kind: `${made.kind} lesser` };
}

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
    textColumn("Evaluation", "name", (e) => [
      e.name,
      small(joined(`level ${e.level}`, `${e.baseline} on ${e.host}`)),
      caveats(e),
    ]),
    richColumn(
      "Geometric mean",
      "geomean_speedup",
      (e) => [times(e.geomean_speedup), small(`over ${count(e.correct)} of ${count(e.problems)}`)],
      "Of the speedups of the correct, timed problems",
    ),
    ...thresholds.map(shareColumn),
  ];
  // Each share becomes a field named by its position, so that its column sorts.
  const evaluations = data.own_evaluations.map((row) => ({ ...row, ...row.shares }));
  showOwn("projection-table", "Traces", TRACE_COLUMNS, data.own_traces, "projections");
  showOwn("fast-p-table", "Evaluations", evaluationColumns, evaluations, "fast_p");
  showOwn("import-table", "Imports", IMPORT_COLUMNS, data.own_imports, "imports");
}
