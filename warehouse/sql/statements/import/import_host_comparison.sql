-- Problems are matched by content, since a digest also covers the commit that cites them.
WITH timed AS (
    SELECT
        r.source, r.scope, r.host, r.hardware, r.mode, r.operation, r.latency_ms,
        o.raw_sha256 AS problem
    FROM record_versions AS r
    JOIN operations AS o USING (source, operation, workload_digest)
    WHERE r.reason IS NULL AND r.is_held AND r.mode IS NOT NULL
)

SELECT
    mode,
    own.hardware AS own_gpu,
    public.host,
    public.hardware AS gpu,
    count(*) AS problems,
    exp(avg(ln(own.latency_ms / public.latency_ms))) AS ratio
FROM timed AS own
JOIN timed AS public USING (mode, operation, problem)
WHERE own.scope = ? AND public.source = 'kernelbench'
GROUP BY ALL
ORDER BY mode, own_gpu, ratio DESC, public.host
