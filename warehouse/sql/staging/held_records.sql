-- One row per upstream record, counted or excluded, as it is now.
-- key: source, record_key
CREATE VIEW internal.held_records AS FROM record_versions WHERE is_held;
