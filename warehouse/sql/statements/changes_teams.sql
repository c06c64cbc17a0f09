-- Each user, with every name that they have had.
SELECT user_id, users.username, list(DISTINCT user_history.username) AS names
FROM users
JOIN user_history USING (user_id)
GROUP BY user_id, users.username
ORDER BY user_id;
