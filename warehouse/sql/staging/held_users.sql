-- One row per user, under the newest name seen.
-- key: source, user_id
CREATE VIEW internal.held_users AS FROM user_versions WHERE is_held;
