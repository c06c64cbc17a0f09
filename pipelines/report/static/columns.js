// A table's column is {title, key, kind, show, hint}: `key` sorts it, and `show(row)` makes its cell.

import { withMeter } from "./dom.js";
import { MISSING, score } from "./format.js";

const column = (kind) => (title, key, show, hint) => ({
  kind,
  title,
  key,
  hint,
  show: show ?? ((row) => row[key] ?? MISSING),
});

export const nameColumn = column("name");
export const textColumn = column("text");
export const richColumn = column("number");
export const numberColumn = (title, key, format, hint) =>
  richColumn(title, key, (row) => format(row[key]), hint);
export const scoreColumn = (title, key, hint) =>
  richColumn(title, key, (row) => withMeter(score(row[key]), row[key]), hint);
