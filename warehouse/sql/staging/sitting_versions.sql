-- One row per state that a source's account of a sitting has had.
-- key: source, scope, added_by
CREATE VIEW internal.sitting_versions AS FROM sitting_history;
