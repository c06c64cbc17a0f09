-- One row per source, user and name that the user has had.
-- key: source, user_id, username
CREATE VIEW internal.user_names AS
SELECT DISTINCT source, user_id, username FROM user_versions;
