SELECT *
FROM lost_records
WHERE seen_at > $since AND source = $source AND user_id = $team
ORDER BY seen_at DESC, operation, stack DESC, card, workload;
