-- One row per row of evaluation_speedups, with the speedup of the problem's fastest correct sample.
-- key: name, level, baseline, problem
-- @best_speedup The highest speedup of any sample that did not run on another card; null if none
--   is correct and timed.
CREATE VIEW internal.best_speedups AS
SELECT
    e.name,
    e.level,
    e.baseline,
    e.problem,
    e.speedup,
    r.latency_ms / min(s.latency_ms) FILTER (
        WHERE same_card(s.hardware, r.hardware) IS NOT FALSE AND s.outcome = 'correct'
    ) AS best_speedup
FROM evaluation_speedups AS e
-- The baseline as published, so that both speedups fall on the same side of a threshold.
JOIN counted_timings AS r ON r.run_digest = e.run_digest
LEFT JOIN judged_samples AS s ON s.name = e.name AND s.level = e.level AND s.problem = e.problem
GROUP BY e.name, e.level, e.baseline, e.problem, e.speedup, r.latency_ms;
