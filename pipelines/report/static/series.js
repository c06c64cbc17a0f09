// A host's series, as the page holds them. A case is one workload on one GPU, and has a series for
// each implementation and unit.

import { distinct, rows } from "./data.js";

export function groupsOf(all, keyOf) {
  const groups = new Map();
  for (const each of all) {
    const key = keyOf(each);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(each);
  }
  return [...groups.values()];
}

function positionsOf({ gaps }) {
  let position = 0;
  return gaps.split(" ").map((gap) => (position += Number(gap)));
}

// The positions of the sittings that have any of the series, oldest first.
export const sittingsIn = (series) =>
  [...new Set(series.flatMap(positionsOf))].toSorted((a, b) => a - b);

// A point has a value, or else an outcome such as "failed".
export function pointsOf(series) {
  const figures = series.figures.split(" ");
  return positionsOf(series).map((position, i) => {
    const value = Number(figures[i]);
    return Number.isNaN(value) ? { position, outcome: figures[i] } : { position, value };
  });
}

const asText = (value) => JSON.stringify(value).replaceAll('"', "");

const parametersOf = ({ parameters }) =>
  Object.entries(JSON.parse(parameters || "{}")).map(([name, value]) => [name, asText(value)]);

export function sweepOf(workload) {
  const fixed = parametersOf(workload).map((pair) => pair.join("="));
  return [workload.x_name, fixed.join(", ")].filter(Boolean).join(" with ");
}

// The one that is named after the source comes first, and so has the same colour in every chart.
export const implementationsOf = (all, source) =>
  distinct(all, "implementation").toSorted(
    (a, b) => (b === source) - (a === source) || `${a}`.localeCompare(b),
  );

export const passName = (pass) => pass ?? "unnamed";

export function casesOf(machine, operation) {
  const all = rows("drawn_series", { machine, operation });
  const cases = groupsOf(all, (each) => `${each.workload} ${each.gpu}`).map((series) => {
    const [{ workload, gpu, pass, parameters, x_name, x_value }] = series;
    // A workload that has only ever failed is not described.
    const sweep = parameters == null ? `workload ${workload}` : sweepOf(series[0]) || "none";
    const choice = { gpu: gpu ?? "unknown", pass: passName(pass), sweep, size: x_value ?? "none" };
    const timed = series.flatMap(pointsOf).filter((point) => !point.outcome);
    const length = distinct(timed, "position").length;
    return { ...choice, workload, parameters, x_name, x_value, series, length, at: sittingsIn(series) };
  });
  // Workloads can also differ in what no menu shows, such as a launch in a CUDA graph.
  for (const alike of groupsOf(cases, (c) => JSON.stringify([c.gpu, c.pass, c.sweep, c.size])))
    for (const each of alike.slice(1)) each.sweep += `, workload ${each.workload}`;
  return cases;
}

export const settingsOf = (each) =>
  new Map([...(each.x_name ? [[each.x_name, each.x_value]] : []), ...parametersOf(each)]);

function differences(before, after) {
  const [old, now] = [before, after].map(settingsOf);
  const names = [...new Set([...old.keys(), ...now.keys()])];
  return names
    .filter((name) => old.get(name) !== now.get(name))
    .map((name) => ({ name, from: old.get(name), to: now.get(name) }));
}

// Parameters changed where one case ends and another begins at the kernel's next sitting. Gives the
// change that led to this case and the one that ended it, each with the case that is most like it.
export function parameterChanges(shown, cases) {
  const peers = cases.filter(({ gpu, pass }) => gpu === shown.gpu && pass === shown.pass);
  const sittings = sittingsIn(peers.flatMap((each) => each.series));
  const next = new Map(sittings.map((position, i) => [position, sittings[i + 1]]));
  const closest = (pairs) =>
    pairs
      .filter(([before, after]) => next.get(before.at.at(-1)) === after.at[0])
      .filter((pair) => pair.every((each) => each.parameters != null))
      .map(([before, after]) => ({ before, after, changed: differences(before, after) }))
      .filter(({ changed }) => changed.length > 0)
      .toSorted((a, b) => a.changed.length - b.changed.length)
      .slice(0, 1);
  return [
    ...closest(peers.map((other) => [other, shown])),
    ...closest(peers.map((other) => [shown, other])),
  ];
}
