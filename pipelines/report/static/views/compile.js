// Eager against compiled, for one host and compiled mode.

import { chart } from "../chart.js";
import { nameColumn, numberColumn, richColumn, textColumn } from "../columns.js";
import { choose } from "../controls.js";
import { cutNote, rows, valuesOf } from "../data.js";
import { badge, breakable, card, figures, flagNote, heading, note, padded, small } from "../dom.js";
import { count, counted, duration, fineTimes, span, times } from "../format.js";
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
  richColumn(
    title,
    `${side}_ns`,
    (p) => [
      latencyLink(p[`${side}_run`], p[`${side}_ns`]),
      small(span(p[`${side}_low_ns`], p[`${side}_high_ns`])),
    ],
    "The mean and its 95% interval",
  );

const COLUMNS = [
  nameColumn("Problem", "operation", (p) => [breakable(p.operation), small(p.family)]),
  numberColumn("Speedup", "speedup", fineTimes),
  textColumn("Compiled is", "verdict", (p) => [
    badge(TONES[p.verdict], p.verdict),
    flagNote(p.flags),
  ]),
  timingColumn("Eager", "eager"),
  timingColumn("Compiled", "compiled"),
];

function speedupChart(problems) {
  const points = problems.map((p, i) => ({
    verdict: p.verdict,
    x: i + 1,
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
  }));
  return chart({
    description: "Each problem's speedup with its interval. Its figures follow as a table.",
    series: Object.entries(TONES).map(([verdict, tone]) => ({
      label: `Compiled is ${verdict}`,
      tone,
      points: points.filter((point) => point.verdict === verdict),
    })),
    guides: [{ tone: "muted", y: 1 }],
    x: { title: "Problems, by speedup", format: count, least: 0, most: points.length + 1 },
    y: { title: "Speedup over eager", format: (ratio) => `${ratio}×` },
  });
}

function chosenComparison() {
  const [host, hostMenu] = choose("host", "Host", valuesOf("comparisons", "host"), {
    clears: ["mode", "level"],
  });
  const [mode, modeMenu] = choose("mode", "Mode", valuesOf("comparisons", "mode", { host }), {
    clears: ["level"],
  });
  const levelOf = (each) => each.collection ?? "all";
  const inMode = rows("comparisons", { host, mode });
  const [level, levelMenu] = choose("level", "Level", inMode.map(levelOf));
  return [inMode.find((each) => levelOf(each) === level), [hostMenu, modeMenu, levelMenu]];
}

export function compile() {
  const [summary, menus] = chosenComparison();
  const { host, mode, collection } = summary;
  const problems = rows("speedups", { host, mode, ...(collection && { collection }) });
  const [filter, filterMenu] = choose("show", "Compiled is", Object.keys(FILTERS));
  const overview = padded(
    figures({
      "Geometric mean speedup": times(summary.geomean_speedup),
      Faster: count(summary.faster),
      "Within noise": count(summary.within_noise),
      Slower: count(summary.slower),
      "Slower, ignoring noise": `${count(summary.slower_by_mean)} of ${count(summary.problems)}`,
    }),
    problems.length > 0 && speedupChart(problems),
    note(
      "Each point is a problem, and its bar spans what the two means' 95% intervals allow; a short bar ",
      "hides behind its point. “Within noise” also allows for upstream's rounding to three digits.",
      summary.unpaired > 0 &&
        ` Left out, with no eager run to compare: ${counted(summary.unpaired, "compiled run")}.`,
    ),
  );
  const listing = table({
    label: "Problems",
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
  return [
    heading("Eager and compiled", about, menus),
    card(null, null, overview),
    card(null, null, listing),
  ];
}
