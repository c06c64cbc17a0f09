-- One row per source and user, under the newest name seen. Join on source and user_id: each
-- source numbers its users in its own way.
CREATE VIEW teams AS
SELECT source, user_id, username FROM user_history WHERE removed_by IS NULL;
