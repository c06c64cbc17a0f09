// The table of kernels on one stack, and the record and fastest teams of the one picked.

const stackLabel = ({ gpu, stack }) => (stack == null ? "No results yet" : `${stack} on ${gpu}`);
const HEADROOM = "The record divided by the speed-of-light bound";

const KERNEL_COLUMNS = [
  nameColumn("Kernel", "operation", (k) => [
    breakable(k.operation),
    small(joined(k.collection, k.family)),
  ]),
  textColumn("Record", "record_ns", (k) => [duration(k.record_ns), small(k.record_holder)]),
  scoreColumn("Top score", "top_score"),
  richColumn(
    "Headroom",
    "headroom",
    (k) => [times(k.headroom), k.headroom != null && k.headroom < 1 && small("beats bound")],
    HEADROOM,
  ),
  numberColumn("Teams", "entrants", count),
  numberColumn("Age", "record_age_days", orMissing((days) => `${days} d`), "Days the record has stood"),
];

const ENTRY_COLUMNS = [
  textColumn("Team", "username"),
  numberColumn("Latency", "latency_ns", duration, "The team's lowest"),
  numberColumn("Gap", "gap", (gap) => (gap > 0 ? `+${percent(gap)}` : MISSING), "To the record"),
  numberColumn("Score", "sol_score", score),
  numberColumn("Board", "board_rank", count, "NVIDIA's own rank, by score"),
];

const RECORD_COLUMNS = [
  textColumn("Set on", "observed_at", (record) => day(record.observed_at)),
  textColumn("By", "holder"),
  numberColumn("Latency", "latency_ns", duration),
  numberColumn("Cut", "improvement", percent, "The share of the previous record that was cut"),
];

function kernelNote(kernel, records) {
  if (records.length === 0) return "No result yet on this stack.";
  const steps = records.at(-1).step;
  return [
    `${kernel.record_holder} set the record on ${day(kernel.record_at)}.`,
    kernel.top_score_holder !== kernel.record_holder &&
      kernel.top_score != null &&
      ` ${kernel.top_score_holder} has the top score.`,
    kernel.record_ns < kernel.bound_ns && " The record beats the bound, which is an estimate.",
    steps > records.length && ` Showing the newest ${records.length} of ${count(steps)} records.`,
  ];
}

function showKernel(kernel, entryTable, recordTable) {
  const belongs = (row) => row.kernel_id === kernel.kernel_id && row.key_end === kernel.key_end;
  const [records, entries] = [data.records.filter(belongs), data.entries.filter(belongs)];
  fill(byId("kernel-name"), breakable(kernel.operation));
  fill(byId("kernel-about"), joined(stackLabel(kernel), kernel.collection, ...(kernel.models ?? [])));
  showFigures(byId("kernel-figures"), {
    Record: duration(kernel.record_ns),
    Baseline: duration(kernel.baseline_ns),
    Bound: duration(kernel.bound_ns),
    Headroom: times(kernel.headroom),
  });
  fill(byId("kernel-note"), kernelNote(kernel, records));
  const isCut = kernel.entrants > entries.length;
  entryTable.show(entries, isCut && `The fastest ${entries.length} of ${count(kernel.entrants)} teams.`);
  recordTable.show(records.toReversed());
  byId("record-legend").hidden = byId("record-list").hidden = records.length === 0;
  // The line runs as far as the source is known, which can be short of the page's own date.
  const known = data.health.find((row) => row.source === "sol-execbench").last_success_at;
  showChart(
    byId("record-chart"),
    "The record over time, between the baseline and the bound. Its figures follow as a table.",
    records.length > 0 ? () => recordChart(kernel, records, Date.parse(known) || 0) : null,
  );
}

function showKernels() {
  const entries = new Table(byId("entry-table"), { label: "Fastest teams", columns: ENTRY_COLUMNS });
  const records = new Table(byId("record-table"), { label: "Records", columns: RECORD_COLUMNS });
  const table = new Table(byId("kernel-table"), {
    label: "Kernels",
    noun: "kernel",
    columns: KERNEL_COLUMNS,
    search: byId("kernel-search"),
    searchText: (k) =>
      [k.operation, k.collection, k.family, k.models, k.record_holder, k.top_score_holder].join(" "),
    onPick(kernel, cause) {
      showKernel(kernel, entries, records);
      // On a narrow screen the kernel's card lies below the table.
      if (cause === "click") byId("kernel-summary").scrollIntoView({ block: "nearest" });
    },
  });
  const select = byId("kernel-stack");
  const stacks = distinct(data.kernels.map(stackLabel));
  offer(select, stacks);
  select.onchange = () => {
    const kernels = data.kernels.filter((k) => stackLabel(k) === stacks[select.selectedIndex]);
    table.show(kernels);
    table.pick(kernels.find((k) => k.kernel_id === table.picked?.kernel_id) ?? kernels[0]);
  };
  select.onchange();
}
