-- One row per sitting: one run of a set of benchmarks on one host, at one commit if that is known.
-- Join it to runs on source and host. A host whose source tells of no sittings has one row, and one
-- whose timings are all retired has none.
-- key: source, host
-- @position The sitting's place among those of its machine, from 1, in the order of the commits. One
--   whose commit has no known place follows the newest commit that was timed before it.
-- @began_at When its first run was measured.
-- @ended_at When its last run was measured.
-- @runs Number of its rows in runs.
-- @cards The cards that it ran on, sorted.
CREATE VIEW sittings AS
WITH timed AS (
    SELECT
        t.source,
        t.host,
        coalesce(s.machine, t.host) AS machine,
        s."commit",
        s."release",
        s.commit_position,
        s.committed_at,
        min(t.measured_at) AS began_at,
        max(t.measured_at) AS ended_at,
        count(*) AS runs,
        list_sort(list_distinct(list(DISTINCT t.card))) AS cards
    FROM counted_timings AS t
    LEFT JOIN held_sittings AS s ON s.source = t.source AND s.host = t.host
    WHERE NOT t.is_retired
    GROUP BY ALL
),

placed AS (
    SELECT *, max(commit_position) OVER (PARTITION BY source, machine ORDER BY began_at) AS reached
    FROM timed
)

SELECT
    * EXCLUDE (reached),
    row_number() OVER (
        PARTITION BY source, machine
        ORDER BY coalesce(commit_position, reached) NULLS FIRST, began_at, host
    ) AS "position"
FROM placed
ORDER BY source, machine, "position";
