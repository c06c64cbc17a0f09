// The teams of one collection on one stack.

const STANDING_COLUMNS = [
  textColumn("Team", "username"),
  numberColumn("Official rank", "official_rank", count),
  scoreColumn("Official score", "official_score"),
  numberColumn("Solved", "official_solved", count, "As the official board counts them"),
  scoreColumn("Score here", "mean_score"),
  richColumn("Kernels here", "coverage", (team) => `${team.kernels_entered} / ${count(team.kernels)}`),
  numberColumn("Firsts", "firsts", count, "Kernels whose official board the team leads"),
  numberColumn("Top fives", "top_fives", count),
  numberColumn("Records", "records", count, "Kernels whose lowest latency is the team's"),
];

function showStandings() {
  const [stackSelect, collectionSelect] = [byId("standings-stack"), byId("standings-collection")];
  const withTeams = distinct(data.standings.map(stackLabel));
  const inOrder = distinct([...data.kernels.map(stackLabel), ...withTeams]);
  const stacks = inOrder.filter((stack) => withTeams.includes(stack));
  const onStack = (stack) => data.standings.filter((team) => stackLabel(team) === stack);
  const collections = distinct([...onStack(stacks[0]), ...data.standings].map((t) => t.collection));
  offer(stackSelect, stacks);
  offer(collectionSelect, collections);
  const columns = STANDING_COLUMNS;
  const table = new Table(byId("standings-table"), { label: "Standings", noun: "team", columns });
  stackSelect.onchange = collectionSelect.onchange = () => {
    const collection = collections[collectionSelect.selectedIndex];
    const teams = onStack(stacks[stackSelect.selectedIndex]).filter((t) => t.collection === collection);
    const isOfficial = teams.some((team) => team.official_rank != null);
    const unofficial = !isOfficial && "No official board is held for this collection and stack.";
    table.show(teams, joined(cutNote(teams, "collection_standings"), unofficial));
  };
  stackSelect.onchange();
}
