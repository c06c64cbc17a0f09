// One host's steps, and its kernels.

import { nameColumn, numberColumn, textColumn } from "../columns.js";
import { choose } from "../controls.js";
import { cutNote, row, rows, valuesOf } from "../data.js";
import { badge, breakable, card, heading, note, titledPanel, warning } from "../dom.js";
import { count, counted, joined, times } from "../format.js";
import { link } from "../links.js";
import { casesOf, groupsOf, sittingsIn } from "../series.js";
import { listing, table } from "../table.js";

export const hostName = (machine) => machine.replace(/^local\//, "");
export const shortCommit = (commit) => commit?.replace(/^([\da-f]{7})[\da-f]{25,}$/, "$1");

export function chooseHost(clears) {
  const hosts = valuesOf("history_sittings", "machine");
  return choose("host", "Host", hosts, { label: hostName, clears });
}

export function cutWarning(machine) {
  const most = row("history_series")?.most_sittings;
  const all = valuesOf("history_sittings", "position", { machine }).length;
  return (
    most != null &&
    all > most &&
    warning(
      `This page holds the series of the newest ${count(most)} of ${count(all)} sittings. The SQL view “series” has them all.`,
    )
  );
}

export const caseLink = ({ gpu, pass, sweep, size }, host, kernel, text) =>
  link("series", { host, kernel, gpu, pass, sweep, size }, text);

// To the longest of the series in which the step can be seen.
function stepLink({ machine, operation, gpu, changed }) {
  const [longest = {}] = casesOf(machine, operation)
    .filter((each) => each.series[0].gpu === gpu && changed.includes(each.workload))
    .toSorted((a, b) => b.at.length - a.at.length);
  return caseLink(longest, machine, operation, breakable(operation));
}

// A small step is not rounded away.
const factorText = (factor) => (Math.abs(factor - 1) < 0.1 ? `${factor.toFixed(3)}×` : times(factor));
const worded = (factor) => badge(factor > 1 ? "bad" : "good", factorText(factor));
const commits = ({ previous_commit: before, commit_id: after }) =>
  `${shortCommit(before) ?? "?"} → ${shortCommit(after) ?? "?"}`;
const COMMITS = textColumn("Commits", "position", {
  show: commits,
  hint: "The last that was timed at the old level, and the first at the new one",
});
const FACTOR_HINT = "The new time or memory over the old, so above 1 is worse. For a rate, the old over the new";

const STEP_COLUMNS = [
  nameColumn("Kernel", "operation", { show: stepLink, below: (s) => joined(s.implementation, s.gpu) }),
  numberColumn("Factor", "factor", {
    show: (step) => worded(step.factor),
    below: (step) => `in ${step.metric}`,
    hint: FACTOR_HINT,
  }),
  COMMITS,
  numberColumn("Cases changed", "changed_cases", {
    show: (step) => `${count(step.changed_cases)} of ${count(step.cases)}`,
    below: (step) => step.changed_cases < step.cases && `by ${factorText(step.changed_factor)}`,
  }),
];

const SHIFT_COLUMNS = [
  { ...COMMITS, kind: "name" },
  numberColumn("Factors", "most", {
    show: (shift) => [...new Set([shift.least, shift.most].map(factorText))].join(" – "),
    below: (shift) => `in ${shift.metric}`,
    hint: FACTOR_HINT,
  }),
  numberColumn("Kernels", "kernels"),
  textColumn("GPU", "gpu"),
];

export const stepListing = (steps) =>
  listing({
    title: "Steps",
    about: "A factor is the new level over the old, as a geometric mean of the kernel's cases. Above 1 is worse.",
    noun: "step",
    name: "steps",
    columns: STEP_COLUMNS,
    rows: steps.filter((step) => step.cause === "kernel"),
    search: {
      hint: "kernel, commit, metric",
      fields: (s) => [s.operation, s.implementation, s.gpu, s.metric, s.commit_id, s.previous_commit],
    },
    footnote: cutNote("history_steps", "steps"),
  });

export function shiftListing(steps) {
  const shifted = steps.filter((step) => step.cause === "machine");
  const shifts = groupsOf(shifted, (s) => `${s.position} ${s.gpu} ${s.metric}`).map((group) => {
    const factors = group.map((step) => step.factor).toSorted((a, b) => a - b);
    const kernels = new Set(group.map((step) => step.operation)).size;
    return Object.assign({ kernels, least: factors[0], most: factors.at(-1) }, group[0]);
  });
  return listing({
    title: "Shifts of the whole machine",
    about: "Many kernels moved together, as after a new driver, or a commit that touches them all.",
    noun: "shift",
    name: "shifts",
    columns: SHIFT_COLUMNS,
    rows: shifts,
    footnote: cutNote("history_steps", "steps"),
  });
}

function kernelTable(machine, steps) {
  const kernels = groupsOf(rows("history_series", { machine }), (each) => each.operation);
  const summary = (series) => {
    const [{ operation }] = series;
    const own = steps.filter((step) => step.cause === "kernel" && step.operation === operation);
    const cases = new Set(series.map((each) => each.workload)).size;
    return { operation, cases, sittings: sittingsIn(series).length, steps: own.length };
  };
  const show = ({ operation: kernel }) => link("series", { host: machine, kernel }, breakable(kernel));
  return table({
    title: "Kernels",
    noun: "kernel",
    columns: [
      nameColumn("Kernel", "operation", { show }),
      numberColumn("Steps", "steps"),
      numberColumn("Sittings", "sittings"),
      numberColumn("Cases", "cases"),
    ],
    rows: kernels.map(summary),
    search: { hint: "kernels", fields: (kernel) => [kernel.operation] },
  });
}

export function history() {
  const [machine, menu] = chooseHost(["q", "steps.q"]);
  const sittings = rows("history_sittings", { machine });
  const steps = rows("history_steps", { machine });
  const [{ set_aside: aside }] = sittings;
  const about = [
    `${counted(sittings.length, "sitting")} in the order of their commits. `,
    "A sitting is one run of the benchmarks, and a step is a change that lasted. ",
    aside > 0 && `Not drawn: ${counted(aside, "sitting")} of pull requests or uncommitted changes.`,
  ];
  const none = cutNote("history_steps", "steps") || "No step was found in any kernel. A new level has to last for several sittings.";
  return [
    heading(`History of ${hostName(machine)}`, about, menu),
    cutWarning(machine),
    stepListing(steps) || titledPanel("Steps", note(none)),
    shiftListing(steps),
    card(kernelTable(machine, steps)),
  ];
}
