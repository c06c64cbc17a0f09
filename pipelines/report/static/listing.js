// A card that holds one short-paged table. It is left out without rows, and searchable when long.

import { card } from "./dom.js";
import { table } from "./table.js";

export const listing = (title, about, { rows, search, ...options }) =>
  rows.length > 0 &&
  card(
    title,
    about,
    table({ label: title, rows, pageSize: 10, search: rows.length > 10 && search, ...options }),
  );
