-- gpu_comparison added up: one row per mode and ordered pair of hosts' cards, over the versions of
-- problems that both timed. Hosts that share no version have no row.
-- @other_host The host that is compared with.
-- @other_hardware Its GPU, as the source wrote it.
-- @retired Whether upstream has deleted either timing file.
-- @problems Number of problems that both timed in the same version.
-- @geomean_speedup The geometric mean of the other host's latency over this host's: above 1, this
--   host is faster.
CREATE VIEW gpu_summary AS
SELECT
    a.mode,
    a.host,
    a.hardware,
    b.host AS other_host,
    b.hardware AS other_hardware,
    a.retired OR b.retired AS retired,
    count(*) AS problems,
    exp(avg(ln(b.latency_ns / a.latency_ns) ORDER BY a.run_digest)) AS geomean_speedup
FROM gpu_comparison AS a
JOIN gpu_comparison AS b USING (operation, workload_digest, mode)
WHERE a.host <> b.host
GROUP BY a.mode, a.host, a.hardware, b.host, b.hardware, a.retired OR b.retired;
