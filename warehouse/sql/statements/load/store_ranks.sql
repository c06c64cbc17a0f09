-- Ranks anew under each comparison key whose runs or boards have changed since the first ingest
-- that is not ranked. A constant, unlike a join, lets DuckDB skip the older rows unread.
SET VARIABLE ranked_from = (
    SELECT min(ingest_id) FROM ingest_log ANTI JOIN ranked_ingests USING (ingest_id)
);

CREATE TEMP TABLE changed_keys AS
SELECT comparison_key FROM record_history WHERE added_by >= getvariable('ranked_from')
UNION
SELECT comparison_key FROM record_history WHERE removed_by >= getvariable('ranked_from')
UNION
SELECT comparison_key FROM record_history SEMI JOIN (
    FROM board_history WHERE greatest(added_by, removed_by) >= getvariable('ranked_from')
) USING (source, record_key);

DELETE FROM rank_store
WHERE version IN (SELECT version FROM record_history SEMI JOIN changed_keys USING (comparison_key));

INSERT INTO rank_store BY NAME
FROM ranking_as_of('infinity', (SELECT coalesce(list(comparison_key), []) FROM changed_keys));

INSERT INTO ranked_ingests SELECT ingest_id FROM ingest_log EXCEPT FROM ranked_ingests;

DROP TABLE changed_keys;
