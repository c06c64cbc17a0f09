-- One row per series. Its points are two texts, which a view splits only when it draws them: how far
-- each position is from the one before, and each figure, or else its outcome.
WITH drawn AS (
    SELECT
        source,
        machine,
        "position",
        row_number() OVER (PARTITION BY source, machine ORDER BY "position" DESC) AS age
    FROM history_sittings SEMI JOIN newest_sittings USING (source, machine)
),

points AS MATERIALIZED (
    SELECT
        source, machine, operation, workload_digest, implementation, card, metric, unit, "position", age,
        -- As a run's view shows it, but never to fewer than four digits.
        CASE
            WHEN "value" > 0
                THEN round("value", greatest(if(unit = 'ns', 0, 3), 3 - floor(log10("value")))::INT)::VARCHAR
            ELSE coalesce("value"::VARCHAR, outcome)
        END AS figure
    FROM series JOIN drawn USING (source, machine, "position")
    WHERE workload_digest IS NOT NULL
),

-- Each machine's oldest sittings are the first to be cut.
ages AS (
    SELECT age, sum(count(*)) OVER (ORDER BY age) <= 500000 AS is_kept FROM points GROUP BY age
),

lines AS (
    SELECT
        source, machine, operation, workload_digest, implementation, card, metric, unit,
        list("position" ORDER BY "position") AS positions,
        string_agg(regexp_replace(figure, '\.0$', ''), ' ' ORDER BY "position") AS figures
    FROM points
    WHERE age IN (SELECT age FROM ages WHERE is_kept)
    GROUP BY ALL
),

cases AS (
    SELECT DISTINCT ON (source, workload_digest) source, workload_digest, parameters, x_name, x_value
    FROM workload_versions SEMI JOIN lines USING (source, workload_digest)
    ORDER BY source, workload_digest, added_by DESC, scope
),

passes AS (
    SELECT source, workload_digest, max(mode) AS pass FROM held_records WHERE mode IS NOT NULL GROUP BY ALL
)

SELECT
    source || '/' || machine AS machine,
    operation,
    substr(workload_digest, 8, 12) AS workload,
    pass,
    parameters,
    x_name,
    x_value,
    card AS gpu,
    implementation,
    unit,
    array_to_string([positions[i] - if(i = 1, 0, positions[i - 1]) FOR i IN range(1, len(positions) + 1)], ' ')
        AS gaps,
    figures,
    (SELECT min(age) - 1 FROM ages WHERE NOT is_kept) AS most_sittings
FROM lines
LEFT JOIN cases USING (source, workload_digest)
LEFT JOIN passes USING (source, workload_digest)
ORDER BY source, machine, operation, pass <> 'full', pass, parameters, x_name,
    TRY_CAST(x_value AS DOUBLE) DESC, x_value, workload, card, metric DESC, unit, implementation;
