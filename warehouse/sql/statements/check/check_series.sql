-- The series of the sitting at $position, each with its newest results before it on the same card.
WITH filed AS (
    SELECT f.*, s.first_imported_at
    FROM (
        SELECT source, scope, sitting_id, workload_digest, raw_sha256 FROM counted_timings
        UNION ALL
        SELECT source, scope, sitting_id, workload_digest, raw_sha256 FROM held_rates
    ) AS f
    JOIN held_sittings AS s USING (source, scope)
    WHERE source = $source AND machine = $machine
),

-- A file without dates that an earlier commit was given too may not have been timed again.
repeated AS (
    SELECT judged.sitting_id, judged.workload_digest
    FROM filed AS judged
    SEMI JOIN (
        SELECT DISTINCT raw_sha256, first_imported_at
        FROM filed JOIN sittings USING (source, sitting_id)
        WHERE is_history AND "position" < $position
    ) AS earlier
        ON earlier.raw_sha256 = judged.raw_sha256 AND earlier.first_imported_at <> judged.first_imported_at
    WHERE judged.sitting_id = $sitting_id
),

own AS (
    FROM series
    ANTI JOIN repeated USING (sitting_id, workload_digest)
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
