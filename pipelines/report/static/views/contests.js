// The contests of sources that have no view of their own, such as GPU MODE and FlashInfer-Bench.

import { parameter } from "../address.js";
import { nameColumn, numberColumn, richColumn, textColumn } from "../columns.js";
import { choose } from "../controls.js";
import { cutNote, row, rows, sourceTitle, valuesOf } from "../data.js";
import {
  breakable,
  card,
  columns,
  figures,
  heading,
  note,
  padded,
  small,
  warning,
} from "../dom.js";
import { count, day, duration, joined } from "../format.js";
import { contestLink, latencyLink, link, teamLink } from "../links.js";
import { table } from "../table.js";
import { entrants, recordChart, recordTable } from "./ranking.js";

const COLUMNS = [
  nameColumn("Operation", "operation", (c) => [contestLink(c), small(c.label)]),
  textColumn("GPU", "gpu", (c) => [c.gpu, small(c.stack)]),
  richColumn("Record", "latency_ns", (c) => latencyLink(c.run, c.latency_ns)),
  textColumn("Held by", "holder", (c) => teamLink(c.source, c.team, c.holder)),
  textColumn("Since", "observed_at", (c) => day(c.observed_at)),
  numberColumn("Results", "group_size", count),
];

export function contests() {
  const [source, sourceMenu] = choose("source", "Source", valuesOf("contests", "source"), {
    label: sourceTitle,
    clears: ["gpu"],
  });
  const [gpu, gpuMenu] = choose("gpu", "GPU", [
    "all",
    ...valuesOf("contests", "gpu", { source }).toSorted(),
  ]);
  const listing = table({
    label: "Contests",
    noun: "contest",
    columns: COLUMNS,
    rows: rows("contests", gpu === "all" ? { source } : { source, gpu }),
    search: {
      hint: "operation, size, GPU, holder",
      fields: (c) => [c.operation, c.label, c.gpu, c.stack, c.holder],
    },
    footnote: cutNote("contests", "record_progression"),
  });
  const about =
    "One row for each operation, workload, GPU and software stack: only those results are comparable.";
  return [heading("Other contests", about, sourceMenu, gpuMenu), card(null, null, listing)];
}

export function contest() {
  const found = row("contests", { contest: parameter("key"), operation: parameter("operation") });
  if (!found)
    return warning("This page has no such contest. ", link("contests", {}, "See all contests."));
  const { source, operation, watched_from: watchedFrom } = found;
  const headline = figures({
    Record: duration(found.latency_ns),
    Results: count(found.group_size),
  });
  const summary = [
    teamLink(source, found.team, found.holder),
    ` set the record on ${day(found.observed_at)}.`,
  ];
  const coverage = watchedFrom
    ? `Watched since ${day(watchedFrom)}. Earlier results are known only as far as the source ` +
      "still listed them, so earlier records may be missing."
    : "This contest was not watched first hand. Its results are known only in part, as a " +
      "published selection, so records may be missing.";
  const until = row("health", { source })?.last_success_at;
  const history = recordChart(found, watchedFrom ? { watchedFrom, until } : {});
  const about = joined(sourceTitle(source), found.gpu, found.stack, found.label);
  return [
    heading(breakable(operation), about),
    columns(
      card(
        null,
        null,
        padded(headline, note(summary), history, note(coverage)),
        recordTable(found),
      ),
      entrants(found),
    ),
  ];
}
