-- In format 1 a result's source was always its ingest's.
SELECT c.* REPLACE (i.source AS source) FROM change_log AS c JOIN ingest_log AS i USING (ingest_id)
