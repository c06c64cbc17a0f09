// The results of the queries in sql/report, by file name. They are held by column, and only the
// rows that a view asks for become objects.

import { data, unpack } from "./embedded.js";
import { count } from "./format.js";

const tables = new Map();

export async function loadTables() {
  const all = { ...data.tables, ...JSON.parse(await unpack("packed")) };
  const expand = (held) => (held.texts ? held.positions.map((i) => held.texts[i]) : held);
  for (const [name, columns] of Object.entries(all)) {
    tables.set(name, new Map(Object.entries(columns).map(([key, held]) => [key, expand(held)])));
  }
}

export const size = (name) => tables.get(name)?.values().next().value.length ?? 0;

// `where` gives for some columns a value, or a test of one.
function positions(name, where) {
  let found = Array.from({ length: size(name) }, (_, i) => i);
  for (const [key, wanted] of Object.entries(where)) {
    const values = tables.get(name)?.get(key);
    const fits = typeof wanted === "function" ? wanted : (value) => value === wanted;
    found = found.filter((i) => fits(values[i]));
  }
  return found;
}

function rowAt(name, position) {
  const made = {};
  for (const [key, values] of tables.get(name)) made[key] = values[position];
  return made;
}

export const rows = (name, where = {}) => positions(name, where).map((i) => rowAt(name, i));

export function row(name, where = {}) {
  const [first] = positions(name, where);
  return first === undefined ? undefined : rowAt(name, first);
}

export function valuesOf(name, key, where = {}) {
  const values = tables.get(name)?.get(key);
  return [...new Set(positions(name, where).map((i) => values[i]))];
}

// `total` comes from SQL, which counts before it cuts.
export function cutNote(name, view) {
  const total = tables.get(name)?.get("total")[0];
  return (
    size(name) < total &&
    `This page holds ${count(size(name))} of ${count(total)} rows of the SQL view “${view}”, so some may be missing here.`
  );
}

export const sourceTitle = (source) =>
  source === "local" ? "Your imports" : (row("credits", { source })?.title ?? source);
