-- One row per source, with how its newest ingest went.
-- key: source
CREATE VIEW internal.source_health AS
WITH newest AS (
    SELECT
        source,
        max(ingest_id) AS ingest_id,
        max(started_at) AS last_ingest_at,
        max(finished_at) FILTER (WHERE outcome = 'ok') AS last_success_at
    FROM ingests
    GROUP BY source
),

said AS (
    SELECT
        source,
        list(message ORDER BY message) FILTER (WHERE level = 'failure') AS failures,
        list(message ORDER BY message) FILTER (WHERE level = 'warning') AS warnings
    FROM (
        SELECT source, level, message FROM newest JOIN notices USING (source, ingest_id)
        UNION
        SELECT source, 'failure' AS level, message FROM unloaded_sources
    )
    GROUP BY source
)

SELECT
    source,
    last_ingest_at,
    last_success_at,
    coalesce(failures, []) AS failures,
    coalesce(warnings, []) AS warnings
FROM newest
FULL JOIN said USING (source);
