SELECT ingest_id FROM ingest_log WHERE source = 'local'
