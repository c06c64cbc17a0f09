-- One row per host that has ever had a record, with the name to show it under: its own, behind its
-- source's if it is imported and a public host has that name in any case of letters.
-- key: source, host
CREATE VIEW internal.host_labels AS
SELECT
    source,
    host,
    CASE
        WHEN is_import(source) AND bool_or(NOT is_import(source)) OVER (PARTITION BY lower(host))
            THEN source || '/' || host
        ELSE host
    END AS label
FROM (SELECT DISTINCT source, host FROM record_versions WHERE NOT is_entry) AS hosts;
