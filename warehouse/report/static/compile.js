// Eager against compiled, for one host and compiled mode.

const comparisonLabel = ({ host, mode, retired }) => joined(host, mode, retired && "retired");

const timingColumn = (title, side) =>
  richColumn(
    title,
    `${side}_ns`,
    (p) => [duration(p[`${side}_ns`]), small(span(p[`${side}_low_ns`], p[`${side}_high_ns`]))],
    "The mean and its 95% interval",
  );

const PROBLEM_COLUMNS = [
  nameColumn("Problem", "operation", (p) => [breakable(p.operation), small(p.family)]),
  numberColumn("Speedup", "speedup", times),
  textColumn("Compiled is", "verdict", (p) => [
    badge(VERDICT_TONES[p.verdict], p.verdict),
    flagNote(p.flags),
  ]),
  timingColumn("Eager", "eager"),
  timingColumn("Compiled", "compiled"),
];

function showComparison(comparison, table) {
  const label = comparisonLabel(comparison);
  const problems = data.speedups.filter((problem) => comparisonLabel(problem) === label);
  showFigures(byId("compile-figures"), {
    "Geometric mean speedup": times(comparison.geomean_speedup),
    Faster: count(comparison.faster),
    "Within noise": count(comparison.within_noise),
    Slower: count(comparison.slower),
    "Slower, ignoring noise": `${count(comparison.slower_by_mean)} of ${count(comparison.problems)}`,
  });
  const hostsCut = cutNote(data.comparisons, "compile_summary");
  fill(
    byId("compile-note"),
    comparison.retired && "Upstream has deleted these timings; the problems may have changed since. ",
    comparison.unpaired > 0 &&
      `Left out, with no eager run to compare: ${counted(comparison.unpaired, "compiled run")}. `,
    hostsCut && `Hosts and modes: ${hostsCut}`,
  );
  table.show(problems);
  showChart(
    byId("compile-chart"),
    "Each problem's speedup with its interval. Its figures follow as a table.",
    problems.length > 0 ? () => speedupChart(problems) : null,
  );
}

function showCompile() {
  const table = new Table(byId("compile-table"), {
    label: "Problems",
    noun: "problem",
    columns: PROBLEM_COLUMNS,
    search: byId("compile-search"),
    searchText: (p) => [p.operation, p.family, p.verdict, p.flags].join(" "),
  });
  const select = byId("compile-host");
  offer(select, data.comparisons.map(comparisonLabel));
  select.onchange = () => showComparison(data.comparisons[select.selectedIndex], table);
  select.onchange();
}
