// What every contest shows: its record over time, its entrants, and its records as a table.

import { chart } from "../chart.js";
import { numberColumn, richColumn, textColumn } from "../columns.js";
import { cutNote, rows } from "../data.js";
import { card, note, small } from "../dom.js";
import { DAY_MS, count, day, duration, gap, minute, percent, score } from "../format.js";
import { latencyLink, runHref, teamLink } from "../links.js";
import { table } from "../table.js";

const LATENCY = richColumn("Latency", "latency_ns", (row) => latencyLink(row.run, row.latency_ns));

const ENTRY_COLUMNS = [
  numberColumn("Place", "place", count, "By each team's lowest latency"),
  textColumn("Team", "implementation", (entry) => [
    teamLink(entry.source, entry.team, entry.implementation),
    small(entry.is_second_hand && "second hand"),
  ]),
  LATENCY,
  numberColumn("Gap", "gap", gap, "To the record"),
];

const SCORE_COLUMNS = [
  numberColumn("Score", "sol_score", score, "The team's score on NVIDIA's board, if it is on it"),
  numberColumn("Board", "board_rank", count, "NVIDIA's own rank, by score"),
];

const RECORD_COLUMNS = [
  textColumn("Set on", "observed_at", (record) => day(record.observed_at)),
  textColumn("By", "holder", (record) => teamLink(record.source, record.team, record.holder)),
  LATENCY,
  numberColumn("Cut", "improvement", percent, "The share of the previous record that was cut"),
];

const within = (name, { source, contest, operation }) => rows(name, { contest, operation, source });
const inDays = (at) => Date.parse(at) / DAY_MS;

// Before `watchedFrom`, or throughout without it, the line is dotted on a shade. It runs to `until`.
export function recordChart(contest, { watchedFrom, until, guides = [] }) {
  const records = within("records", contest)
    .filter((record) => record.observed_at)
    .toReversed();
  if (records.length === 0) return null;
  const points = records.map((record) => ({
    x: inDays(record.observed_at),
    y: record.latency_ns,
    lines: [record.holder, duration(record.latency_ns), minute(record.observed_at)],
    href: runHref(record.run),
  }));
  const end = Math.max(inDays(until) || 0, points.at(-1).x);
  const watched = watchedFrom ? inDays(watchedFrom) : Infinity;
  const before = points.filter((point) => point.x < watched);
  const since = points.slice(before.length);
  const joint = before.slice(-1).map(({ y }) => ({ x: Math.min(watched, end), y }));
  const tail = { x: end, y: points.at(-1).y };
  const room = Math.max((end - points[0].x) / 25, 2);
  return chart({
    description: "The record over time. Its figures follow as a table.",
    series: [
      { label: "Record, known in part", points: [...before, ...joint], isDashed: true },
      { label: "Record, watched", points: watchedFrom ? [...joint, ...since, tail] : [] },
    ]
      .filter((each) => each.points.length > 0)
      .map((each) => Object.assign(each, { tone: "accent", line: "step" })),
    guides: guides.filter((guide) => guide.y > 0),
    shadedUntil: watched > end ? end + room : watched,
    x: { format: (days) => day(days * DAY_MS), least: points[0].x - room, most: end + room },
    y: { format: duration },
  });
}

export function entrants(contest) {
  const entries = within("entries", contest);
  const hasScores = entries.some((entry) => entry.sol_score != null);
  return card(
    "Teams",
    "Each team's fastest result.",
    table({
      label: "Teams",
      noun: "team",
      columns: hasScores ? [...ENTRY_COLUMNS, ...SCORE_COLUMNS] : ENTRY_COLUMNS,
      rows: entries,
      pageSize: 25,
      search: { hint: "teams", fields: (entry) => [entry.implementation] },
      footnote: cutNote("entries", "leaderboard"),
    }),
  );
}

export function recordTable(contest) {
  const records = within("records", contest);
  const footnote = cutNote("records", "record_progression");
  const options = { label: "Records", noun: "record", name: "records", pageSize: 10, footnote };
  return records.length > 0
    ? table({ ...options, columns: RECORD_COLUMNS, rows: records })
    : note(footnote);
}
