-- One row per source, user and name that the user has had. Internal.
-- @username One of the user's names.
CREATE VIEW user_names AS
SELECT DISTINCT source, user_id, username FROM user_history;
