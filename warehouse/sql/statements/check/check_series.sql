-- The series of the sitting at $position, each with its newest results before it on the same card.
WITH own AS (
    FROM series
    WHERE source = $source AND machine = $machine
        AND ("position" = $position OR (is_history AND "position" < $position))
    QUALIFY dense_rank() OVER (PARTITION BY card ORDER BY "position" DESC) <= $sittings + 1
)

SELECT card, metric, unit, operation, implementation, workload_digest, workload,
    list("position") AS positions,
    list(CASE WHEN cost > 0 THEN cost ELSE 'nan'::DOUBLE END) AS costs,
    max("position") FILTER (WHERE "position" < $position AND cost > 0) AS last_timed,
    max("position") FILTER (WHERE "position" < $position AND outcome = 'failed') AS last_failed,
    any_value(CASE WHEN outcome <> 'timed' OR cost > 0 THEN outcome ELSE 'invalid' END)
        FILTER (WHERE "position" = $position) AS outcome
FROM own
GROUP BY ALL
ORDER BY card, operation, implementation, metric DESC, unit, workload, workload_digest;
