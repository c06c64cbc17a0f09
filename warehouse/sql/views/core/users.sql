-- One row per SOL user, under the newest name seen.
CREATE VIEW users AS
SELECT user_id, username FROM user_history WHERE removed_by IS NULL;
