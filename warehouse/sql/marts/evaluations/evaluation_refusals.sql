-- One row per imported evaluation and level that has no speedup at all.
-- key: name, level
CREATE VIEW internal.evaluation_refusals AS
WITH refused AS MATERIALIZED (
    SELECT i.name, i.level, i.scope, i."precision", i.problem_version,
        f.fault IS NOT NULL AS is_another_level, p.is_implausible,
        coalesce(f.fault, p.why_left_out, CASE
            WHEN i.problem_version IS NULL THEN 'the problems'' version is unknown'
            WHEN i.host IS NULL THEN 'no host is chosen'
            ELSE 'its host has no baselines for the level'
        END) AS cause
    FROM imports AS i
    LEFT JOIN level_faults AS f ON f.name = i.name AND f.level = i.level
    LEFT JOIN (
        SELECT DISTINCT ON (name, level) name, level, why_left_out, is_implausible
        FROM evaluation_pairs
        GROUP BY name, level, why_left_out, is_implausible
        ORDER BY name, level, why_left_out IS NOT NULL, count(*) DESC, why_left_out
    ) AS p ON p.name = i.name AND p.level = i.level
    WHERE i.kind = 'eval' AND (p.name IS NULL OR p.why_left_out IS NOT NULL)
),

evaluated AS (
    SELECT {
        'name': r.name,
        'level': r.level,
        'problems': (SELECT list(problem_sha256) FROM held_problems WHERE scope = r.scope),
        'cards': (SELECT list(DISTINCT hardware) FROM held_samples WHERE scope = r.scope AND hardware IS NOT NULL),
        'precision': r."precision"
    } AS evaluation
    FROM refused AS r
),

fitting AS (
    SELECT name, level, list(label ORDER BY label) AS hosts
    FROM fitting_hosts((SELECT list(evaluation) FROM evaluated))
    GROUP BY name, level
)

SELECT
    r.name,
    r.level,
    r.cause,
    CASE
        WHEN r.is_another_level THEN
            'Remove it and import it with the right --level, or rename a misnamed file or folder.'
        WHEN r.is_implausible THEN
            'Both must be in milliseconds. If they are, name the version that was evaluated with --ref.'
        ELSE concat_ws(
            ' ',
            CASE WHEN r.problem_version IS NULL THEN
                'Import it from inside its KernelBench checkout, or name the version with --ref.'
            END,
            CASE
                WHEN f.hosts IS NULL THEN
                    'No host fits: add baselines of the same GPU, precision and version with '
                    || '`kernelrank import timings`, and import the evaluation again.'
                WHEN r.problem_version IS NULL THEN 'Hosts that may fit: ' || a_few(f.hosts) || '.'
                ELSE 'Import it with a --host that fits: ' || a_few(f.hosts) || '.'
            END
        )
    END AS remedy
FROM refused AS r
LEFT JOIN fitting AS f ON f.name = r.name AND f.level = r.level;
