-- A connector's flags, with those that follow from the figures.
CREATE MACRO internal.run_flags(flags, latency_ns, std_ns, bound_ns) AS
CASE
    WHEN 10 * std_ns > latency_ns THEN list_concat(flags, ['noisy'])
    WHEN latency_ns < bound_ns THEN list_concat(flags, ['beats_sol_bound'])
    ELSE flags
END;
