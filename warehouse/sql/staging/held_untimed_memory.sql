-- One row per peak memory that a sitting holds for a workload without a time.
-- key: source, sitting_id, workload_digest, implementation, hardware
CREATE VIEW internal.held_untimed_memory AS
SELECT * REPLACE (coalesce(sitting_id, host) AS sitting_id)
FROM untimed_memory_history
WHERE removed_by IS NULL;
