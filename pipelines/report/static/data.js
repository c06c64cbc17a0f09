// The results of the queries in sql/, by file name. They are held by column, and only the
// rows that a view asks for become objects.

import { data, unpack } from "./embedded.js";
import { count } from "./format.js";

const tables = new Map();

function column(held) {
  const { distinct: values, positions } = held;
  return values ? { length: positions.length, at: (i) => values[positions[i]] } : held;
}

export async function loadTables() {
  const lines = (await unpack("packed")).split("\n").slice(0, -1);
  for (const [name, columns] of [...Object.entries(data.tables), ...lines.map((l) => JSON.parse(l))]) {
    tables.set(name, new Map(Object.entries(columns).map(([key, held]) => [key, column(held)])));
  }
}

export const size = (name) => tables.get(name)?.values().next().value.length ?? 0;

// `where` gives for some columns a value, or a test of one.
function matching(name, where) {
  const tests = Object.entries(where).map(([key, wanted]) => {
    const values = tables.get(name)?.get(key);
    return typeof wanted === "function"
      ? (i) => wanted(values.at(i))
      : (i) => values.at(i) === wanted;
  });
  const found = [];
  for (let i = 0, end = size(name); i < end; i++) {
    if (tests.every((test) => test(i))) found.push(i);
  }
  return found;
}

function rowAt(name, position) {
  const made = {};
  for (const [key, values] of tables.get(name)) made[key] = values.at(position);
  return made;
}

export const rows = (name, where = {}) => matching(name, where).map((i) => rowAt(name, i));

export function row(name, where = {}) {
  const [first] = matching(name, where);
  return first === undefined ? undefined : rowAt(name, first);
}

export function valuesOf(name, key, where = {}) {
  const values = tables.get(name)?.get(key);
  return [...new Set(matching(name, where).map((i) => values.at(i)))];
}

export const distinct = (all, key) => [...new Set(all.map((each) => each[key]))];

// `total` comes from SQL, which counts before it cuts.
export function cutNote(name, view) {
  const total = tables.get(name)?.get("total").at(0);
  return (
    size(name) < total &&
    `This page holds ${count(size(name))} of ${count(total)} rows, so some may be missing here. The SQL view “${view}” has them all.`
  );
}

export function otherSittingsNote() {
  const left = row("results")?.of_other_sittings;
  return (
    left > 0 &&
    `Of a host that you import commit by commit, only the newest sitting has its runs here. The SQL view “all_runs” also has the other ${count(left)}.`
  );
}

let titles;

export function sourceTitle(source) {
  titles ??= new Map(rows("credits").map((credit) => [credit.source, credit.short_title]));
  return source === "local" ? "Your imports" : (titles.get(source) ?? source);
}

// For a search, which has to find a source as it is shown and as the commands name it.
export const sourceNames = (source) => `${source}\n${sourceTitle(source)}`;
