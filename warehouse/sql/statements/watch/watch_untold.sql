-- In the order of time. Within a night the names of the events put bad news first.
SELECT *
FROM team_news
WHERE source = $source AND user_id = $user_id AND seen_at > $told_until
ORDER BY seen_at, event, operation, card, stack DESC, external_id;
