-- Ranks anew under each comparison key whose runs or boards an unranked ingest has changed.
CREATE OR REPLACE TEMP TABLE unranked AS SELECT ingest_id FROM ingest_log EXCEPT FROM ranked_ingests;

CREATE OR REPLACE TEMP TABLE changed_keys AS
SELECT comparison_key FROM record_history
WHERE reason IS NULL AND (added_by IN (FROM unranked) OR removed_by IN (FROM unranked))
UNION
SELECT comparison_key FROM record_history
SEMI JOIN (
    FROM board_history WHERE added_by IN (FROM unranked) OR removed_by IN (FROM unranked)
) USING (source, record_key)
WHERE reason IS NULL;

DELETE FROM rank_store
WHERE version IN (SELECT version FROM record_history SEMI JOIN changed_keys USING (comparison_key));

INSERT INTO rank_store BY NAME
FROM ranking_as_of('infinity', (SELECT coalesce(list(comparison_key), []) FROM changed_keys));

INSERT INTO ranked_ingests FROM unranked;
