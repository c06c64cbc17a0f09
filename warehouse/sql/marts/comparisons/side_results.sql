-- The rows of comparable_results that each of two sides holds, numbered. It is an error if a name
-- fits no side, or several.
CREATE MACRO internal.side_results(base_side, new_side, with_imported) AS TABLE
WITH asked AS (SELECT true AS is_base, base_side AS side UNION ALL SELECT false, new_side),

named AS MATERIALIZED (
    SELECT
        * EXCLUDE (hardware),
        side IN (name, prefix || '/' || name) AS is_bare,
        -- Names that differ only in case or spacing are of one card.
        min(hardware) OVER (PARTITION BY is_base, regexp_replace(upper(hardware), '\pZ', '', 'g'))
            AS hardware
    -- Only for speed: unlike the exact test below, this one is applied before the view's windows.
    FROM (FROM comparable_results(with_imported) WHERE contains(concat(base_side, new_side), name)) AS likely
    CROSS JOIN asked
    WHERE is_bare
        OR side IN (name || ':' || implementation, prefix || '/' || name || ':' || implementation)
    -- A full name goes before a bare one that is spelled alike.
    QUALIFY rank() OVER (PARTITION BY is_base ORDER BY side IN (name, name || ':' || implementation)) = 1
),

meanings AS (
    SELECT side, list_sort(list_distinct(list(prefix || '/' || name))) AS full_names
    FROM asked LEFT JOIN named USING (side)
    GROUP BY side
)

SELECT
    -- A failure may name no card. Where its side has only one, it is that.
    * REPLACE (coalesce(hardware, CASE
        WHEN cost IS NULL AND min(hardware) OVER own = max(hardware) OVER own
            THEN min(hardware) OVER own
    END) AS hardware),
    row_number() OVER (
        ORDER BY is_base, prefix, implementation, pairing_key, operation, turn, hardware, run_digest, rate_unit
    ) AS id
FROM named
WHERE NOT is_bare OR kind <> 'evaluation' OR implementation = 'first'
WINDOW own AS (PARTITION BY is_base)
UNION ALL BY NAME
SELECT NULL AS id
FROM meanings
WHERE is_misnamed(side, full_names, 'host, evaluation or trace', CASE
    WHEN side LIKE '%/%/%' THEN 'For a framework''s version on a system, use the macro table_comparison.'
END);
