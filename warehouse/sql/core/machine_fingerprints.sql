-- One row per machine with the given number of sittings to search or more, with a hash of all that
-- its steps depend on.
CREATE MACRO internal.machine_fingerprints(fewest) AS TABLE
WITH turns AS (
    SELECT source, machine, sitting_id, "commit",
        row_number() OVER (PARTITION BY source, machine ORDER BY "position") AS turn
    FROM history_sittings
    WHERE is_searched
    QUALIFY count(*) OVER (PARTITION BY source, machine) >= fewest
)

SELECT source, machine, sum(hash(
    turn, sitting_id, "commit", operation, workload_digest, implementation, card, metric, unit, "value",
    measured_at
))::VARCHAR AS fingerprint
FROM turns
JOIN sitting_figures USING (source, sitting_id)
GROUP BY source, machine;
