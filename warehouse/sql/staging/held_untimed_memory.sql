-- One row per peak memory that a host's file holds for a workload without a time.
CREATE VIEW internal.held_untimed_memory AS FROM untimed_memory_history WHERE removed_by IS NULL;
