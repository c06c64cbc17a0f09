-- One row per host that has ever had a record, with the name to show it under. Internal.
-- @label The host's name, behind local/ if it is imported and a public host has that name in any
--   case of letters.
CREATE VIEW host_labels AS
SELECT
    source,
    host,
    CASE
        WHEN source = 'local' AND bool_or(source <> 'local') OVER (PARTITION BY lower(host))
            THEN 'local/' || host
        ELSE host
    END AS label
FROM (SELECT DISTINCT source, host FROM record_history WHERE host IS NOT NULL) AS hosts;
