// Liger-Kernel: where it beats the others, time and memory against size, and across commits.

import { chart } from "../chart.js";
import { nameColumn, numberColumn, richColumn, textColumn } from "../columns.js";
import { choose } from "../controls.js";
import { cutNote, rows, valuesOf } from "../data.js";
import {
  breakable,
  card,
  columns,
  element,
  heading,
  note,
  padded,
  small,
  warning,
} from "../dom.js";
import {
  MISSING,
  count,
  day,
  duration,
  joined,
  megabytes,
  span,
  times,
} from "../format.js";
import { link, runHref, runLatencyLink, shortDigest } from "../links.js";
import { table } from "../table.js";

const distinct = (all, key) => [...new Set(all.map((each) => each[key]))];
const passName = (pass) => pass ?? "unnamed";

const RIVAL_COLUMNS = [
  nameColumn("Kernel", "operation", (r) => [
    link(
      "liger-sizes",
      { kernel: r.operation, series: r.host, gpu: r.gpu, pass: passName(r.pass) },
      breakable(r.operation),
    ),
    small(joined(r.pass, r.gpu)),
  ]),
  textColumn("Against", "rival", (r) => [
    r.rival,
    small(r.implementation !== "liger" && `by ${r.implementation}`),
  ]),
  richColumn(
    "Speedup",
    "speedup",
    (r) => [times(r.speedup), small(`${times(r.worst_speedup)} – ${times(r.best_speedup)}`)],
    "The geometric mean, and the range",
  ),
  numberColumn(
    "Memory saving",
    "memory_ratio",
    times,
    "The other's peak over Liger's: above 1, Liger needs less",
  ),
  numberColumn("Faster", "faster", count),
  numberColumn("Within noise", "within_noise", count),
  numberColumn("Slower", "slower", count),
];

const RUN_COLUMNS = [
  textColumn("Provider", "implementation"),
  richColumn("Median", "latency_ns", runLatencyLink),
  richColumn(
    "Spread",
    "spread_low_ns",
    (run) => span(run.spread_low_ns, run.spread_high_ns) ?? MISSING,
    "The 20th to the 80th percentile",
  ),
  numberColumn("Peak memory", "peak_memory_mb", megabytes),
];

// The files on the main branch, then CI's sittings, newest first.
function inOrder(hosts) {
  const sittings = valuesOf("liger_sittings", "host").toReversed();
  const place = (host) => (host === "main" ? -2 : sittings.indexOf(host));
  return hosts.toSorted((a, b) => place(a) - place(b));
}

function tabs(current, parameters = {}) {
  const views = {
    liger: "Against the others",
    "liger-sizes": "By size",
    "liger-commits": "Across commits",
  };
  const tab = ([view, title]) =>
    Object.assign(link(view, view === "liger" ? {} : parameters, title), {
      ariaCurrent: view === current ? "page" : null,
    });
  return element(
    "nav",
    { className: "tabs", ariaLabel: "Liger's views" },
    Object.entries(views).map(tab),
  );
}

export function liger() {
  const [host, menu] = choose(
    "series",
    "Host",
    inOrder(valuesOf("results", "host", { source: "liger" })),
  );
  const listing = table({
    label: "Liger against the others",
    noun: "comparison",
    columns: RIVAL_COLUMNS,
    rows: rows("liger_rivals", { host }),
    search: {
      hint: "kernel, pass, GPU, provider",
      fields: (r) => [r.operation, r.pass, r.gpu, r.implementation, r.rival],
    },
    footnote: cutNote("liger_rivals", "liger_speedups"),
  });
  const about =
    "Liger's providers against the others, over all sizes. A host is a file of results, or one sitting of CI.";
  return [tabs("liger"), heading("Liger-Kernel", about, menu), card(null, null, listing)];
}

// Narrows runs down by one menu after another. A choice clears those after it.
function narrowed(runs, steps) {
  const [menus, chosen] = [[], {}];
  let left = runs;
  for (const [i, [name, title, key, order]] of steps.entries()) {
    const options = distinct(left, key);
    const [value, menu] = choose(name, title, order?.(options, left) ?? options, {
      clears: steps.slice(i + 1).map(([later]) => later),
    });
    left = left.filter((run) => run[key] === value);
    menus.push(menu);
    chosen[name] = value;
  }
  return [left, menus, chosen];
}

// Each of a kernel's runs with its case, in the cases' order.
function runsOf(operation, where) {
  const cases = new Map(
    rows("liger_cases", { operation }).map((each, place) => [each.workload, { ...each, place }]),
  );
  const withCase = (run) => {
    const own = cases.get(run.workload);
    const fixed = Object.entries(JSON.parse(own.parameters || "{}")).map(
      ([key, value]) => `${key}=${JSON.stringify(value).replaceAll('"', "")}`,
    );
    return Object.assign(run, own, {
      pass: passName(own.pass),
      sweep: `${own.x_name}${fixed.length > 0 ? ` with ${fixed.join(", ")}` : ""}`,
    });
  };
  const runs = rows("results", { operation, source: "liger", reason: null, ...where });
  return runs.map(withCase).toSorted((a, b) => a.place - b.place);
}

const commonestFirst = (gpus, runs) => {
  const runsOn = (gpu) => runs.filter((run) => run.gpu === gpu).length;
  return gpus.toSorted((a, b) => runsOn(b) - runsOn(a));
};

const CASE_STEPS = [
  ["gpu", "GPU", "gpu", commonestFirst],
  ["pass", "Pass", "pass"],
  ["sweep", "Sweep", "sweep"],
];
const LATER = ["series", "gpu", "pass", "sweep", "size"];

function timeAndMemory(runs, { x, xOf, describe }) {
  const providers = distinct(runs, "implementation").toSorted(
    (a, b) => (b === "liger") - (a === "liger") || a.localeCompare(b),
  );
  const measure = (title, key, format) => {
    const point = (run) => ({
      x: xOf(run),
      y: run[key],
      ...(key === "latency_ns" && { low: run.spread_low_ns, high: run.spread_high_ns }),
      lines: [run.implementation, describe(run), format(run[key])],
      href: runHref(shortDigest(run)),
    });
    const series = providers
      .map((label, i) => ({
        label,
        tone: `series-${i % 8}`,
        line: x.hasNames ? null : "straight",
        points: runs.filter((run) => run.implementation === label && run[key] > 0).map(point),
      }))
      .filter((each) => each.points.length > 0);
    const drawing = () =>
      chart({ description: `${title}. Its figures follow as a table.`, series, x, y: { format } });
    return card(
      title,
      null,
      padded(series.length > 0 ? drawing() : note("Upstream has no figures for this.")),
    );
  };
  return columns(
    measure("Time", "latency_ns", duration),
    measure("Peak memory", "peak_memory_mb", megabytes),
  );
}

const runTable = (runs, first) =>
  card(
    null,
    null,
    table({
      label: "Runs",
      noun: "run",
      columns: [...first, ...RUN_COLUMNS],
      rows: runs,
      footnote: cutNote("results", "runs"),
    }),
  );

export function ligerSizes() {
  const kernels = valuesOf("results", "operation", { source: "liger", reason: null });
  const [kernel, kernelMenu] = choose("kernel", "Kernel", kernels, { clears: LATER });
  const hosts = inOrder(
    valuesOf("results", "host", { operation: kernel, source: "liger", reason: null }),
  );
  const [host, hostMenu] = choose("series", "Host", hosts, { clears: LATER.slice(1) });
  const [runs, menus, { sweep }] = narrowed(runsOf(kernel, { host }), CASE_STEPS);
  if (runs.length === 0) return warning("This page holds none of Liger's runs.");
  const title = runs[0].x_label || runs[0].x_name;
  const names = distinct(runs, "x_value");
  const hasNames = runs.some((run) => run.size == null);
  const x = hasNames
    ? {
        title,
        hasNames,
        format: (i) => names[i],
        ticks: names.map((_, i) => i),
        least: -0.5,
        most: names.length - 0.5,
      }
    : { title, isLog: true, format: count, ticks: distinct(runs, "size") };
  return [
    tabs("liger-sizes", { kernel }),
    heading(
      [breakable(kernel), " by size"],
      `Sweeps ${sweep}. Bars span the 20th to the 80th percentile.`,
      kernelMenu,
      hostMenu,
      menus,
    ),
    timeAndMemory(runs, {
      x,
      xOf: (run) => (hasNames ? names.indexOf(run.x_value) : run.size),
      describe: (run) => `${run.x_name} = ${run.x_value}`,
    }),
    runTable(runs, [textColumn(title, "place", (run) => run.x_value)]),
  ];
}

export function ligerCommits() {
  const sittings = new Map(rows("liger_sittings").map((each) => [each.host, each]));
  const inCi = { source: "liger", reason: null, host: (host) => sittings.has(host) };
  const kernels = valuesOf("results", "operation", inCi);
  if (kernels.length === 0)
    return [tabs("liger-commits"), warning("This page holds no sitting of Liger's CI.")];
  const [kernel, kernelMenu] = choose("kernel", "Kernel", kernels, { clears: LATER });
  const [found, menus, { sweep, size }] = narrowed(runsOf(kernel, inCi), [
    ...CASE_STEPS,
    ["size", "Size", "x_value", (sizes) => sizes.toReversed()],
  ]);
  const runs = found
    .map((run) => Object.assign(run, sittings.get(run.host)))
    .toSorted((a, b) => a.position - b.position);
  const hosts = distinct(runs, "host");
  const xOf = (run) => hosts.indexOf(run.host);
  const x = {
    title: "Commit, oldest first",
    format: (i) => sittings.get(hosts[i])?.commit_id ?? "",
    ticks: hosts.map((_, i) => i).filter((i) => i % Math.ceil(hosts.length / 5) === 0),
    least: -0.5,
    most: hosts.length - 0.5,
  };
  const about =
    `${runs[0].x_name}=${size} in the sweep of ${sweep}. Each sitting had a machine of its own, so a change that the other ` +
    "providers share is the machine's or PyTorch's, not Liger's.";
  return [
    tabs("liger-commits", { kernel }),
    heading([breakable(kernel), " across commits"], about, kernelMenu, menus),
    timeAndMemory(runs, {
      x,
      xOf,
      describe: (run) => joined(run.commit_id, run.release, day(run.sitting_at)),
    }),
    runTable(runs.toReversed(), [
      textColumn("Commit", "position", (run) => [run.commit_id, small(run.release)]),
      textColumn("Timed on", "sitting_at", (run) => day(run.sitting_at)),
    ]),
  ];
}
