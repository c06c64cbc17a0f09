-- Each user, with every name that they have had.
SELECT user_id, t.username, list(DISTINCT h.username ORDER BY h.username) AS names, source
FROM teams AS t
JOIN user_versions AS h USING (source, user_id)
GROUP BY source, user_id, t.username
ORDER BY source, user_id;
