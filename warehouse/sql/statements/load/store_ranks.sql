TRUNCATE rank_store;
INSERT INTO rank_store BY NAME FROM ranking_as_of('infinity');
TRUNCATE ranked_through;
INSERT INTO ranked_through SELECT count(*), rank_edits() FROM ingest_log;
