-- One row per sitting, with all that is known of it but its position. An imported one needs no run.
-- key: source, sitting_id
-- @dated_at The date that orders it; null if neither its commit's nor its measurement's is stated.
-- @timed_at When it was first measured or, if that is not stated, imported.
CREATE VIEW internal.timed_sittings AS
WITH figures AS (
    SELECT source, sitting_id, host, card, measured_at, true AS is_run
    FROM counted_timings
    WHERE NOT is_retired
    UNION ALL
    SELECT source, sitting_id, host, card, measured_at, false FROM held_rates
    UNION ALL
    SELECT source, sitting_id, host, NULL, NULL, false FROM held_sittings WHERE arrival IS NOT NULL
),

timed AS (
    SELECT
        source,
        sitting_id,
        host,
        min(measured_at) AS began_at,
        max(measured_at) AS ended_at,
        count(*) FILTER (WHERE is_run) AS runs,
        list_sort(list_distinct(list(DISTINCT card))) AS cards
    FROM figures
    GROUP BY ALL
)

SELECT
    t.*,
    coalesce(s.machine, t.host) AS machine,
    s."commit",
    coalesce(s.short_name, s."commit") AS short_name,
    coalesce(s.kind, 'plain') AS kind,
    s."release",
    s.commit_position,
    s.committed_at,
    coalesce(s.is_history, true) AS is_history,
    s.base_commit,
    s.base_position,
    s.base_committed_at,
    s.imported_at,
    s.arrival,
    coalesce(s.committed_at, s.first_measured_at, CASE WHEN s.arrival IS NULL THEN t.began_at END)
        AS dated_at,
    coalesce(s.first_measured_at, s.first_imported_at, t.began_at) AS timed_at
FROM timed AS t
LEFT JOIN held_sittings AS s ON s.source = t.source AND s.sitting_id = t.sitting_id;
