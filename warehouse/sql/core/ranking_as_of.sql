-- Ranks the records that counted at time t, and have one of the listed comparison keys if there is
-- a list. A run of today is ranked among those of today, and a retired one among all.
-- rank_with_retired and tier_with_retired are every run's place among all.
CREATE MACRO internal.ranking_as_of(t, listed) AS TABLE
WITH RECURSIVE counted AS NOT MATERIALIZED (
    SELECT * FROM record_versions
    WHERE reason IS NULL AND held_at(added_by, removed_by, t)
        AND (listed IS NULL OR comparison_key IN (SELECT unnest(listed::VARCHAR[])))
),

-- Only where a key has a retired run do today's runs need a ranking of their own.
pooled AS MATERIALIZED (
    SELECT
        version, source, comparison_key, operation, external_id, run_digest, latency_ns,
        coalesce(noise_low(latency_ns, ci95_low_ns), spread_low_ns) AS low,
        coalesce(noise_high(latency_ns, ci95_high_ns), spread_high_ns, -1e18) AS high,
        unnest(CASE
            WHEN is_retired OR comparison_key NOT IN (
                SELECT comparison_key FROM record_versions WHERE is_retired AND reason IS NULL
            ) THEN [false]
            ELSE [false, true]
        END) AS is_of_today
    FROM counted
),

-- A group can mix runs with and without an interval.
spread AS (
    SELECT
        version,
        is_of_today,
        latency_ns,
        low,
        high,
        min(version) OVER contest AS contest,
        row_number() OVER (contest ORDER BY latency_ns, external_id, run_digest) AS place
    FROM pooled
    WHERE comparison_key IN (SELECT comparison_key FROM pooled WHERE low IS NOT NULL)
    WINDOW contest AS (PARTITION BY source, comparison_key, operation, is_of_today)
),

-- A run overlaps every member of a tier when it reaches down to the lowest of their tops.
tiered AS (
    SELECT version, is_of_today, contest, latency_ns, place, 1 AS tier, high AS lowest_top
    FROM spread
    WHERE place = 1
    UNION ALL
    SELECT
        s.version, s.is_of_today, s.contest, s.latency_ns, s.place,
        CASE
            WHEN s.latency_ns = p.latency_ns OR s.low <= p.lowest_top THEN p.tier
            ELSE p.tier + 1
        END AS tier,
        CASE
            WHEN s.latency_ns = p.latency_ns OR s.low <= p.lowest_top THEN least(p.lowest_top, s.high)
            ELSE s.high
        END AS lowest_top
    FROM tiered AS p
    JOIN spread AS s ON s.contest = p.contest AND s.is_of_today = p.is_of_today AND s.place = p.place + 1
),

contests AS (
    SELECT
        source,
        comparison_key,
        operation,
        is_of_today,
        min(latency_ns) AS best_ns,
        count(*) AS group_size,
        row_number() OVER () AS contest
    FROM pooled
    GROUP BY source, comparison_key, operation, is_of_today
),

-- Numbering the groups first keeps the long keys out of the sort.
ranked AS (
    SELECT
        version, is_of_today, best_ns, group_size,
        dense_rank() OVER (PARTITION BY contest ORDER BY latency_ns)::INTEGER AS rank
    FROM pooled
    JOIN contests USING (source, comparison_key, operation, is_of_today)
),

on_board AS (
    SELECT counted.version, min(b.board_rank) AS board_rank
    FROM counted
    JOIN board_versions AS b USING (source, record_key)
    WHERE counted.was_on_board AND held_at(b.added_by, b.removed_by, t)
    GROUP BY counted.version
)

SELECT
    version,
    arg_max(rank, is_of_today) AS rank,
    arg_max(coalesce(tier, rank), is_of_today) AS tier,
    min(board_rank) AS board_rank,
    arg_max(best_ns, is_of_today) AS best_ns,
    arg_max(group_size, is_of_today)::INTEGER AS group_size,
    arg_min(rank, is_of_today) AS rank_with_retired,
    arg_min(coalesce(tier, rank), is_of_today) AS tier_with_retired
FROM ranked
LEFT JOIN tiered USING (version, is_of_today)
LEFT JOIN on_board USING (version)
GROUP BY version;
