-- Ranks the versions of record_history that counted at time t. Internal.
CREATE MACRO ranking_as_of(t) AS TABLE
WITH RECURSIVE counted AS NOT MATERIALIZED (
    SELECT * FROM record_history WHERE reason IS NULL AND held_at(added_by, removed_by, t)
),

-- A group can mix runs with and without an interval.
spread AS (
    SELECT
        version,
        latency_ns,
        coalesce(noise_low(latency_ns, ci95_low_ns), spread_low_ns) AS low,
        coalesce(noise_high(latency_ns, ci95_high_ns), spread_high_ns, -1e18) AS high,
        min(version) OVER contest AS contest,
        row_number() OVER (contest ORDER BY latency_ns, external_id, run_digest) AS place
    FROM counted
    WHERE comparison_key IN (
        SELECT comparison_key FROM record_history
        WHERE coalesce(ci95_low_ns, spread_low_ns) IS NOT NULL
    )
    WINDOW contest AS (PARTITION BY source, comparison_key, operation)
),

-- A run overlaps every member of a tier when it reaches down to the lowest of their tops.
tiered AS (
    SELECT version, contest, latency_ns, place, 1 AS tier, high AS lowest_top
    FROM spread
    WHERE place = 1
    UNION ALL
    SELECT
        s.version, s.contest, s.latency_ns, s.place,
        CASE
            WHEN s.latency_ns = p.latency_ns OR s.low <= p.lowest_top THEN p.tier
            ELSE p.tier + 1
        END AS tier,
        CASE
            WHEN s.latency_ns = p.latency_ns OR s.low <= p.lowest_top THEN least(p.lowest_top, s.high)
            ELSE s.high
        END AS lowest_top
    FROM tiered AS p
    JOIN spread AS s ON s.contest = p.contest AND s.place = p.place + 1
),

contests AS (
    SELECT
        source,
        comparison_key,
        operation,
        min(latency_ns) AS best_ns,
        count(*) AS group_size,
        row_number() OVER () AS contest
    FROM counted
    GROUP BY source, comparison_key, operation
),

-- Numbering the groups first keeps the long keys out of the sort.
ranked AS (
    SELECT
        version, best_ns, group_size,
        dense_rank() OVER (PARTITION BY contest ORDER BY latency_ns) AS rank
    FROM counted
    JOIN contests USING (source, comparison_key, operation)
),

on_board AS (
    SELECT counted.version, min(b.board_rank) AS board_rank
    FROM counted
    JOIN board_history AS b USING (source, record_key)
    WHERE counted.was_on_board AND held_at(b.added_by, b.removed_by, t)
    GROUP BY counted.version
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
