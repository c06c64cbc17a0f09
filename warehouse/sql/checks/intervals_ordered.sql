-- Each run has a positive latency, within its interval and its extremes.
SELECT source, external_id, operation, min_ns, ci95_low_ns, latency_ns, ci95_high_ns, max_ns
FROM record_history
WHERE reason IS NULL AND stands_after(checked_after(added_by), added_by, removed_by)
    AND (getvariable('is_ranked') OR added_by >= getvariable('checked_from')) AND (
    coalesce(latency_ns, 0) <= 0
    OR latency_ns NOT BETWEEN ci95_low_ns AND ci95_high_ns
    OR latency_ns NOT BETWEEN min_ns AND max_ns
)
