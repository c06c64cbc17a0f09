-- One row per time that a user has been given a name.
-- key: source, user_id, added_by
CREATE VIEW internal.user_versions AS SELECT *, removed_by IS NULL AS is_held FROM user_history;
