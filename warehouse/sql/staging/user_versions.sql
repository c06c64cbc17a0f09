-- One row per time that a user has been given a name.
CREATE VIEW internal.user_versions AS SELECT *, removed_by IS NULL AS is_held FROM user_history;
