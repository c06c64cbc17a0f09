// What each source's newest ingest with news changed.

const CHANGE_TONES = { new_record: "accent", restored: "good", excluded: "warn", removed: "warn" };
const changeBadge = (change, text) => badge(CHANGE_TONES[change] ?? "", text);

function changeSummary(counts) {
  const [{ source, seen_at, is_first, is_newest }] = counts;
  const about = [
    `${is_first ? "First ingest" : "Ingest"} of ${minute(seen_at)}.`,
    is_first && " Its new results are counted, not listed.",
    !is_newest && " Nothing has changed since.",
  ];
  const label = ({ change, changes }) =>
    /_(result|record)$/.test(change)
      ? counted(changes, words(change))
      : `${count(changes)} ${words(change)}`;
  const badges = counts.map((row) => changeBadge(row.change, label(row)));
  return element(
    "div",
    {},
    element("div", { className: "badges" }, element("h3", {}, sourceTitle(source)), badges),
    element("p", { className: "note" }, about),
  );
}

function changeDetail(row) {
  const holder = row.previous_implementation ? ` by ${row.previous_implementation}` : "";
  const isRescored = row.change === "revised_result" && row.sol_score !== row.previous_sol_score;
  const isRetimed = row.previous_latency_ns != null && row.previous_latency_ns !== row.latency_ns;
  return joined(
    row.reason && words(row.reason),
    row.detail,
    (isRetimed || holder) && `was ${duration(row.previous_latency_ns)}${holder}`,
    isRescored && `score ${score(row.previous_sol_score)} → ${score(row.sol_score)}`,
    row.change === "new_record" && row.previous_latency_ns == null && "the first record seen",
  );
}

function showChanges() {
  const sources = distinct(data.change_counts.map((row) => row.source));
  const countsOf = (source) => data.change_counts.filter((row) => row.source === source);
  fill(byId("change-counts"), sources.map(countsOf).map(changeSummary));
  const columns = [
    textColumn("Change", "change", (row) => changeBadge(row.change, words(row.change))),
    nameColumn("Operation", "operation", (row) => [
      breakable(row.operation ?? ""),
      small(row.external_id),
    ]),
    textColumn("By", "implementation"),
    textColumn("Stack or host", "setting"),
    numberColumn("Latency", "latency_ns", duration),
    nameColumn("Detail", "detail", changeDetail),
  ];
  const table = new Table(byId("change-table"), { label: "Changes", columns });
  const listed = data.changes.length > 0 && `${counted(data.changes.length, "change")} listed`;
  table.show(data.changes, cutNote(data.changes, "changes") || listed);
}
