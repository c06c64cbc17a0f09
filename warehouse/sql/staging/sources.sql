-- One row per source, with whom to credit and under what terms.
-- key: source
CREATE VIEW sources AS
SELECT source, title, publisher, url, licence FROM source_history WHERE removed_by IS NULL;
