-- The latency at which a single workload with this baseline and bound has this score.
CREATE MACRO internal.implied_latency(score, baseline_ns, bound_ns) AS
CASE
    WHEN score > 0 AND baseline_ns > bound_ns
        THEN bound_ns + (baseline_ns - bound_ns) * (1 / least(score, 1) - 1)
END;
