-- One row per scope whose source tells of its sitting.
-- key: source, scope
CREATE VIEW internal.held_sittings AS FROM sitting_versions WHERE removed_by IS NULL;
