-- Ranks the versions of record_history that counted at time t. Internal.
CREATE MACRO ranking_as_of(t) AS TABLE
WITH RECURSIVE counted AS NOT MATERIALIZED (
    SELECT * FROM record_history WHERE reason IS NULL AND held_at(added_by, removed_by, t)
),

-- Sources either give a standard deviation or not, but a user's import may mix the two.
spread AS (
    SELECT
        version,
        comparison_key,
        operation,
        latency_ns,
        noise_margin(latency_ns, std_ns, samples) AS margin,
        row_number() OVER (
            PARTITION BY comparison_key, operation ORDER BY latency_ns, external_id, run_digest
        ) AS place
    FROM counted
    WHERE comparison_key IN (SELECT comparison_key FROM record_history WHERE std_ns IS NOT NULL)
),

-- A run overlaps every member of a tier when it reaches down to the lowest of their tops.
tiered AS (
    SELECT
        version, comparison_key, operation, latency_ns, place,
        1 AS tier,
        coalesce(latency_ns + margin, -1e18) AS lowest_top
    FROM spread
    WHERE place = 1
    UNION ALL
    SELECT
        s.version, s.comparison_key, s.operation, s.latency_ns, s.place,
        CASE
            WHEN s.latency_ns = p.latency_ns OR s.latency_ns - s.margin <= p.lowest_top THEN p.tier
            ELSE p.tier + 1
        END AS tier,
        CASE
            WHEN s.latency_ns = p.latency_ns OR s.latency_ns - s.margin <= p.lowest_top
                THEN least(p.lowest_top, coalesce(s.latency_ns + s.margin, -1e18))
            ELSE coalesce(s.latency_ns + s.margin, -1e18)
        END AS lowest_top
    FROM tiered AS p
    JOIN spread AS s
        ON s.comparison_key = p.comparison_key AND s.operation = p.operation AND s.place = p.place + 1
),

contests AS (
    SELECT
        comparison_key,
        operation,
        min(latency_ns) AS best_ns,
        count(*) AS group_size,
        row_number() OVER () AS contest
    FROM counted
    GROUP BY comparison_key, operation
),

-- Numbering the groups first keeps the long keys out of the sort.
ranked AS (
    SELECT
        version, best_ns, group_size,
        dense_rank() OVER (PARTITION BY contest ORDER BY latency_ns) AS rank
    FROM counted
    JOIN contests USING (comparison_key, operation)
),

on_board AS (
    SELECT counted.version, b.board_rank
    FROM counted
    JOIN board_history AS b USING (record_key)
    WHERE counted.was_on_board AND held_at(b.added_by, b.removed_by, t)
)

SELECT
    ranked.version,
    ranked.rank::INTEGER AS rank,
    coalesce(tiered.tier, ranked.rank)::INTEGER AS tier,
    on_board.board_rank,
    ranked.best_ns,
    ranked.group_size
FROM ranked
LEFT JOIN tiered USING (version)
LEFT JOIN on_board USING (version);
