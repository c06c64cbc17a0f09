-- One row per source and user, under the newest name seen. Join on source and user_id together,
-- since each source numbers its users in its own way.
-- key: source, user_id
CREATE VIEW teams AS SELECT source, user_id, username FROM held_users;
