INSERT INTO change_log BY NAME
WITH compared AS (
    SELECT
        CASE
            WHEN new.version IS NULL THEN if(old.reason IS NULL, 'removed', NULL)
            WHEN new.reason IS NOT NULL
                THEN if(new.reason IS DISTINCT FROM old.reason, 'excluded', NULL)
            WHEN old.run_digest IS NULL THEN 'new_result'
            WHEN old.reason IS NOT NULL THEN 'restored'
            WHEN new.latency_ns <> old.latency_ns OR new.sol_score IS DISTINCT FROM old.sol_score
                THEN 'revised_result'
            WHEN 'retired' IN new.flags AND 'retired' NOT IN old.flags THEN 'retired'
            WHEN 'retired' IN old.flags AND 'retired' NOT IN new.flags THEN 'restored'
        END AS change,
        coalesce(new.added_by, old.removed_by) AS ingest_id,
        coalesce(new.external_id, old.external_id) AS external_id,
        coalesce(new.operation, old.operation) AS operation,
        coalesce(new.implementation, old.implementation) AS implementation,
        coalesce(new.host, old.host) AS host,
        coalesce(new.run_digest, old.run_digest) AS run_digest,
        new.reason,
        new.detail,
        new.user_id,
        new.stack,
        new.latency_ns,
        new.sol_score,
        old.latency_ns AS previous_latency_ns,
        old.sol_score AS previous_sol_score
    FROM (FROM record_history WHERE source = $source AND added_by BETWEEN $first AND $ingest) AS new
    FULL JOIN (FROM record_history WHERE source = $source AND removed_by BETWEEN $first AND $ingest) AS old
        ON old.record_key = new.record_key AND old.removed_by = new.added_by
)

SELECT *, $source AS source FROM compared WHERE change IS NOT NULL;
