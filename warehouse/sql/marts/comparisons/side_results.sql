-- The rows of comparable_results that one side holds, numbered. It is an error if the name fits no
-- side, or several.
CREATE MACRO internal.side_results(side) AS TABLE
WITH named AS MATERIALIZED (
    SELECT *, side IN (name, prefix || '/' || name) AS is_bare
    FROM comparable_results
    WHERE is_bare
        OR side IN (name || ':' || implementation, prefix || '/' || name || ':' || implementation)
    -- A full name goes before a bare one that is spelled alike.
    QUALIFY rank() OVER (ORDER BY side IN (name, name || ':' || implementation)) = 1
),

meanings AS (SELECT list(DISTINCT prefix || '/' || name) AS full_names FROM named)

SELECT
    -- A failure may name no card. Where its side has only one, it is that.
    * REPLACE (CASE
        WHEN hardware IS NULL AND latency_ms IS NULL AND min(hardware) OVER () = max(hardware) OVER ()
            THEN min(hardware) OVER ()
        ELSE hardware
    END AS hardware),
    row_number() OVER (
        ORDER BY prefix, implementation, pairing_key, operation, turn, hardware, run_digest
    ) AS id
FROM named
WHERE NOT is_bare OR kind <> 'evaluation' OR implementation = 'first'
UNION ALL BY NAME
SELECT NULL AS id
FROM meanings
WHERE CASE
    WHEN len(full_names) = 1 THEN false
    WHEN len(full_names) > 1 THEN error(concat(
        '''', side, ''' has several meanings: ', array_to_string(list_sort(full_names), ', ')
    ))
    ELSE error(concat(
        'no host, evaluation or trace is called ''', side, '''. `kernelrank hosts` lists them.'
    ))
END;
