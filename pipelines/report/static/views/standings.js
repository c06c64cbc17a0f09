// The teams of one collection on one stack.

import { numberColumn, richColumn, scoreColumn, textColumn } from "../columns.js";
import { choose, onChosenStack } from "../controls.js";
import { cutNote, rows } from "../data.js";
import { card, heading } from "../dom.js";
import { count, joined } from "../format.js";
import { SOL, teamLink } from "../links.js";
import { table } from "../table.js";

const COLUMNS = [
  numberColumn("Place", "place", count, "On the official board or, without one, by the score here"),
  textColumn("Team", "username", (each) => teamLink(SOL, each.team, each.username)),
  numberColumn("Official rank", "official_rank", count),
  scoreColumn("Official score", "official_score"),
  numberColumn("Solved", "official_solved", count, "As the official board counts them"),
  scoreColumn("Score here", "mean_score"),
  richColumn(
    "Kernels here",
    "kernels_entered",
    (each) => `${each.kernels_entered} / ${count(each.kernels)}`,
  ),
  numberColumn("Firsts", "firsts", count, "Kernels whose official board the team leads"),
  numberColumn("Top fives", "top_fives", count),
  numberColumn("Records", "records", count, "Kernels whose lowest latency is the team's"),
];

export function standings() {
  const [onStack, stackMenu] = onChosenStack(rows("standings"));
  const [collection, menu] = choose("collection", "Collection", [
    ...new Set(onStack.map((each) => each.collection)),
  ]);
  const teams = onStack.filter((each) => each.collection === collection);
  const isOfficial = teams.some((each) => each.official_rank != null);
  const listing = table({
    label: "Standings",
    noun: "team",
    columns: COLUMNS,
    rows: teams,
    search: { hint: "teams", fields: (each) => [each.username] },
    footnote: joined(
      !isOfficial &&
        "No official board is held for this collection and stack, so places are by the score here.",
      cutNote("standings", "collection_standings"),
    ),
  });
  const about =
    "NVIDIA's official board, then figures from the results held here, which can be fewer. A missing kernel scores 0.";
  return [heading("Standings", about, menu, stackMenu), card(null, null, listing)];
}
