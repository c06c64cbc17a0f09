-- One row per line of an imported trace.
-- key: scope, line
CREATE VIEW internal.held_trace_lines AS FROM trace_history WHERE removed_by IS NULL;
