-- One row per state that a source's account of a sitting has had.
-- key: source, scope, added_by
CREATE VIEW internal.sitting_versions AS
SELECT * REPLACE (coalesce(sitting_id, host) AS sitting_id) FROM sitting_history;
