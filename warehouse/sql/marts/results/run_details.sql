-- One row per run digest ever stored, old ones included, with all that is known of the run. It counts
-- if the digest is in all_runs now. newest_digest is the one that the result has now, if any.
-- key: run_digest
CREATE VIEW internal.run_details AS
-- Of equal latencies, the earlier leads. A retired timing leads only those that are retired too.
WITH leaders AS (
    SELECT DISTINCT ON (source, comparison_key, operation, leads_retired)
        source, comparison_key, operation, leads_retired, run_digest,
        coalesce(username, implementation) AS leader
    FROM record_versions
    JOIN stored_ranks USING (version)
    LEFT JOIN teams USING (source, user_id)
    CROSS JOIN (VALUES (true), (false)) AS pools (leads_retired)
    WHERE CASE WHEN leads_retired THEN rank_with_retired = 1 ELSE rank = 1 AND NOT is_retired END
    ORDER BY source, comparison_key, operation, leads_retired, observed_at, external_id, run_digest
),

-- No window, so that a filter on any column is applied before the work is done.
asked AS NOT MATERIALIZED (
    SELECT held.*, same.first_ingest
    FROM record_versions AS held, LATERAL (
        SELECT
            min(added_by) AS first_ingest,
            arg_max(version, (coalesce(removed_by, 2147483647), reason IS NULL, version)) AS best
        FROM record_versions AS other
        WHERE other.run_digest = held.run_digest
    ) AS same
    WHERE held.version = same.best
)

SELECT
    r.run_digest,
    r.is_held AND r.reason IS NULL AS counts,
    newest.run_digest AS newest_digest,
    newest.reason,
    newest.detail,
    r.source,
    r.external_id,
    coalesce(run.metadata ->> '$.name', formed_name(r.run_form, r.external_id)) AS name,
    coalesce(run.metadata ->> '$.title', formed_title(r)) AS title,
    r.operation,
    r.kernel_id,
    coalesce(u.username, r.implementation) AS implementation,
    r.user_id,
    r.mode,
    r."role",
    r.written_by,
    json_extract_string(run.body, '$.spec.status') AS status,
    json_extract_string(protocol.body, '$.spec.correctness.comparator') AS correctness,
    json_extract_string(protocol.body, '$.spec.correctness.reference') AS correctness_reference,
    o.workloads AS cases,
    r.fast_1_count AS cases_faster,
    r.fast_1_total AS cases_total,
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
    r.peak_memory_mb,
    r.sol_score,
    r.avg_speedup AS published_speedup,
    o.baseline_ns / r.latency_ns AS speedup,
    o.baseline_ns,
    o.bound_ns,
    k.rank,
    k.tier,
    k.group_size,
    k.board_rank,
    k.best_ns,
    leaders.leader,
    leaders.run_digest AS leader_digest,
    run_flags(r.flags, r.latency_ns, r.std_ns, o.bound_ns) AS flags,
    o.family,
    r.gpu,
    r.gpu_variant,
    r.card,
    r.hardware,
    r.host,
    sitting."commit",
    r.stack,
    r."precision",
    r.worker_id,
    json_extract_string(protocol.body, '$.spec.harness.name') AS harness,
    json_extract_string(protocol.body, '$.spec.harness.version') AS harness_version,
    json_extract_string(protocol.body, '$.spec.measurement.timer') AS timer,
    r.submitted_at,
    r.measured_at,
    r.observed_at,
    i.started_at AS retrieved_at,
    o.problem_uri,
    s.title AS source_title,
    coalesce(a.author, s.publisher) AS publisher,
    s.url,
    s.licence,
    r.raw_sha256,
    r.comparison_key,
    r.workload_digest,
    protocol.digest AS protocol_digest,
    json_extract_string(run.body, '$.spec.environmentDigest') AS environment_digest,
    w.workload,
    h.label AS host_label,
    CASE WHEN h.label <> r.host THEN 'local/' || r.external_id ELSE r.external_id END AS id_label
FROM asked AS r
-- A form has all that is read here but the name and the title.
JOIN stored_manifests AS run ON run.digest = coalesce(r.run_form, r.run_digest)
JOIN stored_manifests AS protocol
    ON protocol.kind = 'BenchmarkProtocol'
    AND protocol.digest = json_extract_string(run.body, '$.spec.protocolDigest')
JOIN logged_ingests AS i ON i.ingest_id = r.first_ingest
LEFT JOIN known_operations AS o
    ON o.source = r.source AND o.operation = r.operation AND o.workload_digest = r.workload_digest
LEFT JOIN workload_labels AS w
    ON w.source = r.source AND w.operation = r.operation AND w.workload_digest = r.workload_digest
LEFT JOIN host_labels AS h ON h.source = r.source AND h.host = r.host
LEFT JOIN held_sittings AS sitting ON sitting.source = r.source AND sitting.scope = r.scope
LEFT JOIN held_credits AS s ON s.source = r.source
LEFT JOIN run_authors AS a ON a.run_digest = r.run_digest
LEFT JOIN teams AS u ON u.source = r.source AND u.user_id = r.user_id
LEFT JOIN held_records AS newest
    ON newest.source = r.source AND newest.record_key = r.record_key
-- An old digest of unchanged figures still has the result's rank.
LEFT JOIN stored_ranks AS k
    ON k.version = CASE WHEN newest.latency_ns = r.latency_ns THEN newest.version END
LEFT JOIN leaders
    ON leaders.source = r.source AND leaders.operation = newest.operation
    AND leaders.comparison_key = newest.comparison_key AND leaders.leads_retired = newest.is_retired;
