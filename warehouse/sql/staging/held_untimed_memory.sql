-- One row per peak memory that a host's file holds for a workload without a time.
-- key: source, host, workload_digest, implementation, hardware
CREATE VIEW internal.held_untimed_memory AS FROM untimed_memory_history WHERE removed_by IS NULL;
