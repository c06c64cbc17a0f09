-- One row per time that a user became first on a kernel's board, which ranks by score. Of users who
-- share first place, the earlier submission leads. A board's first leader has no previous_user_id.
CREATE VIEW internal.leader_changes AS
WITH firsts AS MATERIALIZED (
    SELECT * FROM board_versions WHERE board_rank = 1 AND user_id IS NOT NULL
),

moments AS (
    SELECT DISTINCT source, scope, unnest([added_by, removed_by]) AS ingest_id
    FROM firsts
),

leaders AS (
    SELECT f.*, m.ingest_id
    FROM moments AS m
    JOIN firsts AS f USING (source, scope)
    WHERE f.added_by <= m.ingest_id AND coalesce(f.removed_by > m.ingest_id, true)
    QUALIFY row_number() OVER (
        PARTITION BY source, scope, m.ingest_id
        ORDER BY f.submitted_at, f.submission_id
    ) = 1
),

handovers AS (
    SELECT
        *,
        lag(user_id) OVER board AS previous_user_id,
        lag(username) OVER board AS previous_implementation,
        lag(latency_ns) OVER board AS previous_latency_ns,
        lag(sol_score) OVER board AS previous_sol_score
    FROM leaders
    WINDOW board AS (PARTITION BY source, scope ORDER BY ingest_id)
    QUALIFY previous_user_id IS DISTINCT FROM user_id
)

SELECT
    h.ingest_id,
    h.source,
    'new_leader' AS change,
    r.external_id,
    h.operation,
    h.username AS implementation,
    h.user_id,
    h.stack,
    r.run_digest,
    h.latency_ns,
    h.sol_score,
    h.previous_user_id,
    h.previous_implementation,
    h.previous_latency_ns,
    h.previous_sol_score
FROM handovers AS h
JOIN record_versions AS r USING (source, record_key)
WHERE r.added_by <= h.ingest_id AND coalesce(r.removed_by > h.ingest_id, true);
