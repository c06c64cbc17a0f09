SELECT DISTINCT host, commit_id, release, sitting_at FROM liger_history ORDER BY sitting_at, host;
