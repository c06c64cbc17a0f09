-- Which results deserve doubt, and why? One row per public run and doubt. These runs still count;
-- those that do not are in exclusions.
-- key: run_digest, doubt
-- @doubt One of the run's flags, or definition_changed for an entry whose kernel is defined
--   otherwise today, or no longer listed.
-- @explanation The reason for the doubt, in words.
-- @retired Always false, since retired timings are only in all_runs.
CREATE VIEW doubtful_runs AS
WITH doubts AS (
    SELECT
        r.*,
        o.bound_ns,
        unnest(CASE
            WHEN r.host IS NULL AND NOT o.is_current
                THEN list_concat(r.flags, ['definition_changed'])
            ELSE r.flags
        END) AS doubt
    FROM runs AS r
    JOIN operations AS o USING (source, operation, workload_digest)
    WHERE NOT is_import(source) AND (len(r.flags) > 0 OR NOT o.is_current)
)

SELECT
    source,
    operation,
    implementation,
    host,
    stack,
    latency_ns,
    doubt,
    CASE doubt
        WHEN 'noisy'
            THEN printf('the standard deviation is %.1f%% of the mean', 100 * std_ns / latency_ns)
        WHEN 'beats_sol_bound'
            THEN printf('it is faster than the estimated bound of %d ns', bound_ns)
        WHEN 'problem_changed' THEN 'the problem has been edited since it was timed'
        WHEN 'definition_changed' THEN 'the kernel has other workloads or arguments today, or is no longer listed'
        WHEN 'board_only' THEN 'it is known only from a board; its submission was never seen'
        WHEN 'second_hand' THEN 'it is known only from KernelIndex''s export'
        WHEN 'shared_name' THEN 'several users have had its author''s name, and one of them holds the record'
        WHEN 'unread_inputs' THEN 'some of the problem''s inputs could not be read'
        WHEN 'future_dated' THEN 'its date lies after the fetch that brought it'
        WHEN 'unknown_gpu' THEN 'the architecture of ' || card || ' is not known'
        ELSE doubt
    END AS explanation,
    false AS retired,
    user_id,
    external_id,
    run_digest
FROM doubts;
