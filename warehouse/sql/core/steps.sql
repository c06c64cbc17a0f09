-- When did a kernel change? One row per step, a change of level that lasted, of one operation and
-- implementation on one card. Only sittings that are history count. docs/history.md has the method.
-- key: source, machine, card, operation, implementation, metric, unit, sitting_id, cause
-- @unit The unit of the series: ns, MB, or that of a rate.
-- @commit The first commit that was timed at the new level.
-- @previous_commit The last commit that was timed at the old level.
-- @sitting_id The first sitting at the new level.
-- @previous_sitting_id The last sitting at the old level.
-- @short_name The short_name in sittings of the first sitting at the new level.
-- @previous_short_name That of the last sitting at the old level.
-- @position The position in sittings of the first sitting at the new level.
-- @cause kernel for a step of its own, or machine where most of the machine's kernels moved together.
--   That can also be a commit that changed them all.
-- @factor The new cost over the old, as a geometric mean over the cases. Above 1 is worse, for a rate too.
-- @cases Number of the operation's workloads that were measured at both levels.
-- @changed_cases How many of those changed.
-- @changed_factor factor, over only the cases that changed.
-- @least_factor The lowest factor of a case that changed.
-- @greatest_factor The highest factor of a case that changed.
-- @margin By how many sittings noise may have misplaced the step; 0 for a clear one.
-- @changed_workloads The workload_digest of each case that changed.
CREATE VIEW steps AS
SELECT found.*, s."position"
FROM stored_steps AS found
JOIN sittings AS s USING (source, sitting_id)
ORDER BY source, found.machine, "position", metric, operation, implementation, card, unit;
