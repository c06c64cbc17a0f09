-- The newest changes of one kind. Records that changed hands come before first records.
SELECT *
FROM changes_since($since)
WHERE change = $change AND source = $source
    AND ($team::BIGINT IS NULL OR user_id = $team OR previous_user_id = $team)
ORDER BY seen_at DESC, previous_user_id IS NULL, operation, stack DESC, latency_ns, external_id
LIMIT $limit;
