-- The history of each machine that has commits, or more than one sitting. A user's own come first.
WITH counted AS (
    SELECT *, count(*) FILTER (WHERE NOT is_history) OVER (PARTITION BY source, machine) AS set_aside
    FROM sittings
)

SELECT
    source || '/' || machine AS machine,
    source,
    sitting_id AS sitting,
    "position",
    "commit" AS commit_id,
    "release",
    (began_at::DATE)::VARCHAR AS timed_on,
    set_aside
FROM counted
WHERE is_history
WINDOW own AS (PARTITION BY source, counted.machine)
QUALIFY count(*) OVER own > 1 OR count("commit") OVER own > 0
ORDER BY source <> 'local', source, machine, "position";
