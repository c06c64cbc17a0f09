-- One row per host, with its newest sitting that is history, or else its newest of any kind.
-- key: source, sitting_id
CREATE VIEW internal.newest_sittings AS
SELECT DISTINCT ON (source, host) source, sitting_id
FROM sittings
ORDER BY source, host, is_history DESC, "position" DESC;
