-- One row per sitting: one run of a set of benchmarks on one host, at one commit if that is known.
-- Join it to runs on source and sitting_id. A host whose source tells of no sittings has one row, and
-- one whose timings are all retired has none.
-- key: source, sitting_id
-- @position The sitting's place among those of its machine, from 1, in the order of the commits. One
--   whose commit has no known place goes by the commit's date, or else by its measurement, and one
--   without any date follows the newest that was timed before its import. One that is no history
--   follows the commit that it branched from, or the newest if that is unknown.
-- @began_at When its first run or rate was measured.
-- @ended_at When its last run or rate was measured.
-- @runs Number of its rows in runs.
-- @cards The cards that it ran on, sorted.
-- @imported_at When import bench last changed it; null for other sittings.
-- @short_name Its commit as that was first spelled, or else the date that import bench names it by.
-- @kind plain, dirty for one with uncommitted changes, or pr for one that a pull request's job made
--   of a commit that is history. The last two end its sitting_id.
CREATE VIEW sittings AS
WITH timed AS MATERIALIZED (FROM timed_sittings),

-- A rebase or a wrong clock can date a commit before those that it follows.
corrected AS (
    SELECT * REPLACE (CASE WHEN commit_position IS NULL THEN dated_at ELSE max(dated_at) OVER (
        PARTITION BY source, machine ORDER BY commit_position, dated_at
    ) END AS dated_at)
    FROM timed
    WHERE is_history
),

placed AS (
    SELECT *, max(commit_position) OVER (
        PARTITION BY source, machine ORDER BY dated_at, timed_at, arrival
    ) AS reached
    FROM corrected
),

dated AS (
    SELECT *, CASE WHEN coalesce(commit_position, epoch(dated_at)) IS NOT NULL THEN row_number() OVER (
        PARTITION BY source, machine
        ORDER BY coalesce(commit_position, reached) NULLS FIRST, commit_position NULLS LAST,
            dated_at, timed_at, arrival, sitting_id
    ) END AS own_turn
    FROM placed
),

following AS (
    SELECT *, max(own_turn) OVER (PARTITION BY source, machine ORDER BY timed_at, arrival) AS followed
    FROM dated
),

history AS MATERIALIZED (
    SELECT *, row_number() OVER (
        PARTITION BY source, machine
        ORDER BY coalesce(own_turn, followed, 0), own_turn NULLS LAST, timed_at, arrival, sitting_id
    ) AS turn
    FROM following
),

branches AS (
    SELECT b.source, b.sitting_id, coalesce(
        max(h.turn) FILTER (WHERE is_same_commit(h."commit", b.base_commit)),
        max(h.turn) FILTER (WHERE coalesce(
            h.commit_position <= b.base_position, h.committed_at <= b.base_committed_at, true
        )),
        0
    ) AS turn
    FROM timed AS b
    LEFT JOIN history AS h ON h.source = b.source AND h.machine = b.machine
    WHERE NOT b.is_history
    GROUP BY b.source, b.sitting_id
)

SELECT
    source,
    host,
    machine,
    "commit",
    "release",
    commit_position,
    committed_at,
    began_at,
    ended_at,
    runs,
    cards,
    row_number() OVER (
        PARTITION BY source, machine ORDER BY turn, NOT is_history, imported_at, arrival
    ) AS "position",
    sitting_id,
    is_history,
    imported_at,
    short_name,
    kind
FROM (
    FROM history UNION ALL BY NAME FROM timed JOIN branches USING (source, sitting_id)
) AS every_sitting
ORDER BY source, machine, "position";
