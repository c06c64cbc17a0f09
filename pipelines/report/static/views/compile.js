// Eager against compiled, for one host and compiled mode.

import { ratioChart } from "../chart.js";
import { nameColumn, numberColumn, textColumn } from "../columns.js";
import { choose, narrowed } from "../controls.js";
import { cutNote, rows } from "../data.js";
import { badge, breakable, card, figures, heading, note, panel } from "../dom.js";
import { count, counted, duration, fineTimes, flagList, span, times } from "../format.js";
import { latencyLink, runHref } from "../links.js";
import { table } from "../table.js";

const TONES = { faster: "good", "within noise": "neutral", slower: "warn" };

const FILTERS = {
  all: () => true,
  faster: (p) => p.verdict === "faster",
  "within noise": (p) => p.verdict === "within noise",
  "slower, but within noise": (p) => p.verdict === "within noise" && p.speedup < 1,
  slower: (p) => p.verdict === "slower",
  "slower, ignoring noise": (p) => p.speedup < 1,
};

const timingColumn = (title, side) =>
  numberColumn(title, `${side}_ns`, {
    show: (p) => latencyLink(p[`${side}_run`], p[`${side}_ns`]),
    below: (p) => span(p[`${side}_low_ns`], p[`${side}_high_ns`]),
    hint: "The mean and its 95% interval",
  });

const COLUMNS = [
  nameColumn("Problem", "operation", { format: breakable, below: (p) => p.family }),
  numberColumn("Speedup", "speedup", { format: fineTimes }),
  textColumn("Compiled is", "verdict", {
    format: (verdict) => badge(TONES[verdict], verdict),
    below: (p) => flagList(p.flags),
  }),
  timingColumn("Eager", "eager"),
  timingColumn("Compiled", "compiled"),
];

const point = (p) => ({
  side: p.verdict,
  y: p.speedup,
  low: p.speedup_low,
  high: p.speedup_high,
  lines: [
    p.operation,
    `${times(p.speedup)}, ${p.verdict}`,
    `Eager ${duration(p.eager_ns)}`,
    `Compiled ${duration(p.compiled_ns)}`,
  ],
  href: runHref(p.compiled_run),
});

const CHART = {
  description: "Each problem's speedup with its interval",
  subject: "Compiled",
  tones: TONES,
  x: "Problems, by speedup",
  y: "Speedup over eager",
};

export function compile() {
  const [[summary], menus] = narrowed(
    rows("comparisons").map((each) => Object.assign(each, { level: each.collection ?? "all" })),
    { name: "host", title: "Host" },
    { name: "mode", title: "Mode" },
    { name: "level", title: "Level" },
  );
  const { host, mode, collection } = summary;
  const problems = rows("speedups", { host, mode, ...(collection && { collection }) });
  const [filter, filterMenu] = choose("show", "Compiled is", Object.keys(FILTERS));
  const overview = panel(
    figures({
      "Geometric mean speedup": times(summary.geomean_speedup),
      Faster: count(summary.faster),
      "Within noise": count(summary.within_noise),
      Slower: count(summary.slower),
      "Slower, ignoring noise": `${count(summary.slower_by_mean)} of ${count(summary.problems)}`,
    }),
    problems.length > 0 && ratioChart(problems.map(point), CHART),
    note(
      "Each point is a problem, and its bar spans what the two means' 95% intervals allow; a short bar ",
      "hides behind its point. “Within noise” also allows for upstream's rounding to three digits.",
      summary.unpaired > 0 &&
        ` Left out, with no eager run to compare: ${counted(summary.unpaired, "compiled run")}.`,
    ),
  );
  const listed = table({
    noun: "problem",
    columns: COLUMNS,
    rows: problems.filter(FILTERS[filter]),
    search: {
      hint: "name, level, family, flag",
      fields: (p) => [p.operation, p.family, p.verdict, p.flags],
      beside: filterMenu,
    },
    footnote: cutNote("speedups", "compile_speedups"),
  });
  const about =
    "KernelBench under torch.compile against eager PyTorch, on the same card and version of each problem.";
  return [heading("Eager and compiled", about, menus), overview, card(listed)];
}
