SELECT change, source, count(*) AS changes
FROM changes_since($since)
WHERE $team::BIGINT IS NULL OR user_id = $team OR previous_user_id = $team
GROUP BY change, source
ORDER BY source DESC;
