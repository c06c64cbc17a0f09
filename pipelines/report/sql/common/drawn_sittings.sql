-- The history of each machine that is timed sitting by sitting. A user's own come first.
WITH others AS (
    SELECT source, machine, count(*) FILTER (WHERE NOT is_history) AS set_aside FROM sittings GROUP BY ALL
)

SELECT
    source || '/' || machine AS machine,
    source,
    sitting_id AS sitting,
    "position",
    "commit" AS commit_id,
    "release",
    (began_at::DATE)::VARCHAR AS timed_on,
    is_placed,
    is_searched,
    set_aside
FROM history_sittings
JOIN others USING (source, machine)
SEMI JOIN newest_sittings USING (source, machine)
ORDER BY source <> 'local', source, machine, "position";
