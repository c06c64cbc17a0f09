-- The part of run_details that a run's view shows. That view reads every run's manifest, which at a
-- million results takes too long, so this cuts first: imports, then boards, then by rank. Times are
-- milliseconds, which Python passes on many times as fast. The order is the one that packs best.
WITH eligible AS NOT MATERIALIZED (
    -- A host can have thousands of sittings, and drawn_series.sql holds those in far less room.
    FROM held_records AS r
    LEFT JOIN (SELECT source, sitting_id, true AS is_newest FROM newest_sittings) USING (source, sitting_id)
    WHERE run_digest IS NOT NULL AND (is_newest OR r.sitting_id IS NOT DISTINCT FROM r.host)
),

last_ranks AS (
    SELECT source, operation, r.comparison_key, is_retired, max(rank) AS last_rank
    FROM held_records AS r JOIN stored_ranks USING (version)
    GROUP BY ALL
),

candidates AS NOT MATERIALIZED (
    SELECT
        version, rank, tier, group_size, board_rank, best_ns,
        source <> 'local' AS is_public,
        source <> 'local' AND is_entry AS is_contested,
        least(board_rank, coalesce(rank, 1)) AS standing
    FROM eligible
    LEFT JOIN stored_ranks USING (version)
),

-- Contests have a limit of their own, since their results pile up and take the most room.
chosen AS (
    FROM (
        (FROM candidates WHERE is_contested ORDER BY standing, version DESC LIMIT 30000)
        UNION ALL
        FROM candidates WHERE NOT is_contested
    )
    ORDER BY is_public, standing, version DESC
    LIMIT 100000
),

-- Two results can share a digest, and holding it once is no cut.
distinct_runs AS (
    SELECT arg_max(version, (reason IS NULL, version)) AS version
    FROM record_versions SEMI JOIN chosen USING (version)
    GROUP BY run_digest
),

tally AS (
    SELECT if(count(*) > (SELECT count(*) FROM chosen), count(*), (SELECT count(*) FROM distinct_runs))
        AS total,
        (SELECT count(run_digest) FROM held_records) - count(*) AS of_other_sittings
    FROM eligible
),

held AS MATERIALIZED (
    SELECT *, coalesce(comparison_key, run_digest) AS method
    FROM record_versions JOIN (FROM chosen SEMI JOIN distinct_runs USING (version)) USING (version)
),

-- The runs of one comparison key share a protocol and an environment. A failed run has no key.
methods AS (
    SELECT
        method,
        json_extract_string(body, ['$.spec.protocolDigest', '$.spec.environmentDigest']) AS digests
    FROM (SELECT method, min(coalesce(run_form, run_digest)) AS digest FROM held GROUP BY method)
    JOIN stored_manifests USING (digest)
),

retrieved AS (
    SELECT run_digest, min(added_by) AS ingest_id
    FROM record_versions SEMI JOIN held USING (run_digest)
    GROUP BY run_digest
)

SELECT
    substr(r.run_digest, 8) AS digest,
    substr(r.comparison_key, 8, 12) AS contest,
    substr(r.workload_digest, 8, 12) AS workload,
    substr(digests[1], 8, 12) AS protocol,
    substr(digests[2], 8, 12) AS environment,
    r.source,
    if(h.label <> r.host, 'local/', '') || r.external_id AS external_id,
    r.alias_id,
    coalesce(formed_name(r.run_form, r.external_id), names.name) AS name,
    r.operation,
    r.user_id::VARCHAR AS team,
    coalesce(username, r.implementation) AS implementation,
    r."role",
    r.written_by,
    run_authors.author AS publisher,
    r.card AS gpu,
    h.label AS host,
    r.sitting_id AS sitting,
    r.stack,
    r."precision",
    r.reason,
    r.detail,
    r.statistic,
    r.latency_ns,
    r.ci95_low_ns,
    r.ci95_high_ns,
    r.std_ns,
    r.min_ns,
    r.max_ns,
    r.samples,
    r.spread_low_ns,
    r.spread_high_ns,
    round(r.peak_memory_mb, 3) AS peak_memory_mb,
    r.sol_score,
    r.avg_speedup AS published_speedup,
    b.baseline_ns,
    b.bound_ns,
    r.fast_1_count AS cases_faster,
    r.fast_1_total AS cases_total,
    r.rank,
    last_rank,
    r.tier,
    r.group_size,
    r.board_rank,
    r.best_ns,
    array_to_string(run_flags(r.flags, r.latency_ns, r.std_ns, b.bound_ns), ' ') AS flags,
    d.doubt,
    epoch_ms(r.submitted_at) AS submitted_at,
    epoch_ms(r.measured_at) AS measured_at,
    nullif(epoch_ms(r.observed_at), epoch_ms(r.measured_at)) AS observed_at,
    (epoch_ms(epoch_ms(i.started_at))::DATE)::VARCHAR AS retrieved_on,
    (SELECT total FROM tally) AS total,
    (SELECT of_other_sittings FROM tally) AS of_other_sittings
FROM held AS r
LEFT JOIN last_ranks USING (source, operation, comparison_key, is_retired)
JOIN retrieved USING (run_digest)
JOIN (SELECT ingest_id, started_at FROM logged_ingests) AS i USING (ingest_id)
LEFT JOIN methods USING (method)
LEFT JOIN run_authors USING (run_digest)
LEFT JOIN (
    SELECT digest AS run_digest, json_extract_string(metadata, '$.name') AS name
    FROM stored_manifests SEMI JOIN held ON digest = held.run_digest
) AS names USING (run_digest)
LEFT JOIN (
    SELECT run_digest, string_agg(explanation, ', and ' ORDER BY doubt DESC) AS doubt
    FROM suspect_runs GROUP BY run_digest
) AS d USING (run_digest)
LEFT JOIN host_labels AS h ON h.source = r.source AND h.host = r.host
LEFT JOIN teams AS t ON t.source = r.source AND t.user_id = r.user_id
LEFT JOIN known_operations AS b
    ON b.source = r.source AND b.operation = r.operation AND b.workload_digest = r.workload_digest
ORDER BY r.source, r.operation, r.workload_digest, r.host, r.comparison_key, r.rank, r.observed_at,
    r.external_id, r.run_digest;
