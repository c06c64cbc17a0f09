SELECT *
FROM leaderboard
WHERE operation = $operation AND source = $source
ORDER BY is_current DESC, stack DESC, host, gpu, comparison_key, place, measured_at, external_id;
