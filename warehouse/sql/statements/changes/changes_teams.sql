-- Each user, with every name that they have had.
SELECT user_id, teams.username, list(DISTINCT user_history.username) AS names, source
FROM teams
JOIN user_history USING (source, user_id)
GROUP BY source, user_id, teams.username
ORDER BY source, user_id;
