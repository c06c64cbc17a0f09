-- One row per sample of an imported evaluation whose result cannot be read. Scores count it as
-- failed, and exclusions has the cause.
-- @sample_id Which attempt this is; null if an earlier release imported it, until a rebuild.
CREATE VIEW internal.unreadable_samples AS
WITH rejected AS (
    SELECT
        i.name,
        i.level,
        i.scope,
        TRY_CAST(regexp_extract(r.operation, '^level\d+/(\d{1,15})$', 1) AS BIGINT) AS problem,
        TRY_CAST(regexp_extract(r.external_id, '/sample(\d+)$', 1) AS BIGINT) AS sample_id,
        r.external_id
    FROM imports AS i
    JOIN held_records AS r ON r.scope = i.scope
    WHERE i.kind = 'eval' AND r.reason = 'invalid'
)

SELECT DISTINCT ON (r.scope, r.problem, coalesce(r.sample_id::VARCHAR, r.external_id))
    r.name, r.level, r.problem, r.sample_id
FROM rejected AS r
ANTI JOIN held_samples AS s
    ON s.scope = r.scope AND s.problem = r.problem AND s.sample_id = r.sample_id
WHERE r.problem IS NOT NULL;
