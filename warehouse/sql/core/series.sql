-- How did each benchmark fare from sitting to sitting? One row per sitting, workload, implementation,
-- card and metric. A measurement that a file only carries over from an earlier sitting has no row.
-- key: source, sitting_id, operation, workload_digest, implementation, card, metric, unit
-- @position The sitting's position in sittings.
-- @sitting_id The sitting, as in sittings.
-- @is_history Whether the sitting counts towards levels, noise and steps.
-- @value The figure, in unit; null unless the outcome is timed.
-- @unit ns for a time, which is not rounded here, MB for memory, or the unit of a rate.
-- @cost value, or 1 / value for a rate, so that more is always worse.
-- @outcome timed, failed, skipped, or invalid for a record that cannot be read.
-- @workload_digest The content address of the workload; null where a record that failed does not tell it.
CREATE VIEW series AS
WITH placed AS (
    SELECT f.*, s.machine, s.host, s."commit", s."position", s.committed_at, s.is_history
    FROM sitting_figures AS f
    JOIN sittings AS s ON s.source = f.source AND s.sitting_id = f.sitting_id
    -- A card can have several spellings, and a workload can fail and then be timed.
    QUALIFY row_number() OVER (
        PARTITION BY f.source, s.machine, s."position", operation, workload_digest, implementation,
            card, metric, unit
        ORDER BY outcome <> 'timed', measured_at DESC, "value", outcome, run_digest
    ) = 1
),

fresh AS (
    FROM placed
    -- Separate measurements can share a commit's date, or a round time such as a day's midnight.
    QUALIFY "value" IS NULL OR measured_at IS NULL OR measured_at = committed_at
        OR is_round_time(measured_at)
        OR row_number() OVER (
            PARTITION BY source, machine, workload_digest, implementation, card, metric, unit,
                measured_at, time_value, "value"
            ORDER BY NOT is_history, "position"
        ) = 1
)

SELECT
    f.source,
    f.machine,
    f.host,
    f.sitting_id,
    f."commit",
    f."position",
    f.is_history,
    f.operation,
    f.workload_digest,
    w.workload,
    f.implementation,
    f.card,
    f.metric,
    f."value",
    f.unit,
    CASE WHEN f.unit IN ('ns', 'MB') THEN f."value" ELSE 1 / nullif(f."value", 0) END AS cost,
    f.outcome,
    f.run_digest
FROM fresh AS f
LEFT JOIN workload_labels AS w
    ON w.source = f.source AND w.operation = f.operation AND w.workload_digest = f.workload_digest;
