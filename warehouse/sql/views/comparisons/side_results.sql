-- The rows of comparable_results that one side holds, numbered. Internal.
CREATE MACRO side_results(side) AS TABLE
WITH named AS (
    SELECT *, side IN (name, prefix || '/' || name) AS is_bare
    FROM comparable_results
    WHERE (is_bare AND (kind <> 'evaluation' OR implementation = 'first'))
        OR side IN (name || ':' || implementation, prefix || '/' || name || ':' || implementation)
)

SELECT
    *,
    row_number() OVER (
        ORDER BY prefix, implementation, pairing_key, operation, turn, hardware, run_digest
    ) AS id
FROM named;
