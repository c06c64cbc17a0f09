-- Of an imported host's sittings, which can be thousands, only the newest. A side whose results
-- state no time has that of its import.
WITH sides AS (
    SELECT
        kind,
        if(kind = 'host', prefix, 'local') AS source,
        name,
        if(count(*) OVER (PARTITION BY name) > 1, prefix || '/' || name, shown_name) AS side,
        * EXCLUDE (kind, prefix, name, shown_name)
    FROM comparable_sides(true)
),

measured AS (
    SELECT 'host' AS kind, source, sitting_id AS name, max(measured_at) AS measured_at
    FROM (FROM held_records UNION ALL BY NAME FROM held_rates)
    GROUP BY source, sitting_id
),

imported AS (
    SELECT
        CASE kind WHEN 'eval' THEN 'evaluation' WHEN 'trace' THEN 'trace' ELSE 'host' END AS kind,
        'local' AS source,
        if(kind IN ('eval', 'trace'), name, host) AS name,
        max(imported_at) AS imported_at
    FROM imports
    GROUP BY 1, 2, 3
)

SELECT * EXCLUDE (host) REPLACE (if(measured_at IS NULL, imported_at, NULL) AS imported_at)
FROM sides
LEFT JOIN measured USING (kind, source, name)
LEFT JOIN imported USING (kind, source, name)
WHERE (name <> host) IS NOT TRUE OR newest_of IS NOT NULL
ORDER BY kind <> 'host', kind, source, retired, name;
