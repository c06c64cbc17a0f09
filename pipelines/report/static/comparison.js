// One comparison, from the object that `kernelrank compare --json` prints.

import { chart } from "./chart.js";
import { nameColumn, numberColumn, richColumn, textColumn } from "./columns.js";
import { choose } from "./controls.js";
import {
  badge,
  breakable,
  card,
  element,
  facts,
  figures,
  heading,
  note,
  padded,
  small,
  warning,
} from "./dom.js";
import { data as answer } from "./embedded.js";
import { MISSING, count, counted, duration, fineTimes, words } from "./format.js";
import { listing } from "./listing.js";
import { start } from "./shell.js";
import { table } from "./table.js";

const SIDES = {
  faster: (row) => row.ratio > 1,
  equal: (row) => row.ratio === 1,
  slower: (row) => row.ratio < 1,
};
const TONES = { faster: "good", equal: "neutral", slower: "warn" };
const SEARCH = { hint: "workloads", fields: (row) => [row.label, row.reason] };

const timeColumn = (title, side) =>
  richColumn(title, `${side}_ns`, (row) => {
    const ns = row[`${side}_ns`];
    return [
      ns == null ? (row[`${side}_status`] ?? MISSING) : duration(ns),
      small(row[`${side}_digest`]?.slice(7, 19)),
    ];
  });

const WORKLOAD = nameColumn("Workload", "label", (row) => [
  breakable(row.label),
  small(row.flags.map(words).join(", ")),
]);
const TIMES = [timeColumn("Base", "base"), timeColumn("New", "new")];
const RATIO_HINT = "Base time over new time: above 1 is faster";

const workloads = (name, title, rows, columns) =>
  listing(title, null, { name, noun: "workload", columns, rows, search: SEARCH });

const gate = ({ passed, verdict }) =>
  element("p", {}, passed ? badge("good", "Gate passed") : badge("bad", "Gate failed"), " ", verdict);

function ratioChart(pairs, geomean) {
  const points = pairs.map((row, i) => ({
    x: i + 1,
    y: row.ratio,
    lines: [
      row.label,
      fineTimes(row.ratio),
      `Base ${duration(row.base_ns)}`,
      `New ${duration(row.new_ns)}`,
    ],
  }));
  return chart({
    description: "Each pair's ratio. Its figures follow as a table.",
    series: Object.entries(SIDES).map(([side, fits]) => ({
      label: `New is ${side}`,
      tone: TONES[side],
      points: points.filter((_, i) => fits(pairs[i])),
    })),
    guides: [
      { tone: "muted", y: 1 },
      { label: "Geometric mean", tone: "accent", y: geomean },
    ],
    x: { title: "Pairs, by ratio", format: count, least: 0, most: points.length + 1 },
    y: { title: "Base time over new time", format: (ratio) => `${ratio}×` },
  });
}

function summary() {
  const side = ({ name, results, gpus }) => [
    name,
    small(counted(results, "result"), gpus.length > 0 && ` on ${gpus.join(", ")}`),
  ];
  return padded(
    answer.gate && gate(answer.gate),
    facts({ Base: side(answer.base), New: side(answer.new) }),
  );
}

function onOneCard(own, pairs) {
  const { ci95_low: low, ci95_high: high, p_value: p, memory_ratio: memory } = own;
  return card(
    `On ${own.gpu ?? "an unnamed GPU"}`,
    null,
    padded(
      figures({
        "Geometric mean": fineTimes(own.geomean),
        "95% interval": low != null && `${fineTimes(low)} – ${fineTimes(high)}`,
        "Wilcoxon p": p != null && (p < 0.001 ? "< 0.001" : p.toFixed(3)),
        "Peak memory of new": memory != null && fineTimes(1 / memory),
        Pairs: count(own.pairs),
        Operations: count(own.operations),
        Faster: count(own.faster),
        Slower: count(own.slower),
      }),
      note(low != null && low <= 1 && high >= 1 && "The interval includes no change."),
      ratioChart(
        pairs.filter((row) => row.gpu === own.gpu),
        own.geomean,
      ),
    ),
  );
}

const meanColumns = (name) => [
  nameColumn("Operation", name),
  textColumn("GPU", "gpu"),
  numberColumn("Geometric mean", "geomean", fineTimes, "Base over new: above 1 is better"),
  numberColumn("Pairs", "pairs", count),
];
const OPERATION_SEARCH = { hint: "operations", fields: (row) => [row.operation, row.gpu] };

function comparison() {
  const pairs = answer.rows.toSorted((a, b) => b.ratio - a.ratio);
  const [shown, menu] = choose("show", "New is", ["all", ...Object.keys(SIDES)]);
  const pairTable = table({
    label: "Pairs",
    noun: "pair",
    columns: [WORKLOAD, numberColumn("Ratio", "ratio", fineTimes, RATIO_HINT), ...TIMES],
    rows: pairs.filter(SIDES[shown] ?? (() => true)).toReversed(),
    pageSize: 25,
    search: { ...SEARCH, beside: menu },
  });
  return [
    heading(`${answer.new.name} against ${answer.base.name}`, `${RATIO_HINT}.`),
    answer.warnings.map((text) => warning(text)),
    card(null, null, summary()),
    listing("Over the limit", null, {
      name: "over",
      noun: "operation",
      columns: [...meanColumns("label"), textColumn("Metric", "metric")],
      rows: answer.gate?.over_limit ?? [],
      search: OPERATION_SEARCH,
    }),
    answer.cards.map((own) => onOneCard(own, pairs)),
    workloads("stopped", "Stopped passing", answer.stopped_passing, [WORKLOAD, ...TIMES]),
    workloads("began", "Began passing", answer.began_passing, [WORKLOAD, ...TIMES]),
    pairs.length > 0 && card("Pairs", "The largest losses first.", pairTable),
    answer.operations.length < pairs.length &&
      listing("By operation", null, {
        name: "operations",
        noun: "operation",
        columns: meanColumns("operation"),
        rows: answer.operations.toSorted((a, b) => a.geomean - b.geomean),
        search: OPERATION_SEARCH,
      }),
    workloads("unpaired", "Not paired", answer.unpaired, [
      WORKLOAD,
      textColumn("Why", "reason"),
      ...TIMES,
    ]),
  ];
}

await start(comparison);
