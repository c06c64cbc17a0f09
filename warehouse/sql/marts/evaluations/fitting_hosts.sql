-- For each of a list of evaluations, given by name, level, problems (their files' hashes; null if
-- not known), cards and precision: the hosts whose baselines it can be scored against.
CREATE MACRO internal.fitting_hosts(evaluated) AS TABLE
WITH wanted AS (SELECT unnest(each_one) FROM (SELECT unnest(evaluated) AS each_one) AS listed),

usable AS (
    SELECT
        w.name,
        w.level,
        b.source,
        b.host,
        count(DISTINCT b.problem) AS problems,
        coalesce(bool_or(same_card(w.card, b.hardware)), false) AS names_the_card
    FROM (
        SELECT *, unnest(CASE WHEN len(cards) > 0 THEN cards ELSE [NULL] END) AS card FROM wanted
    ) AS w
    JOIN problem_baselines AS b ON b.level = w.level
    WHERE coalesce(list_contains(w.problems, b.problem_sha256), true)
        AND same_card(w.card, b.hardware) IS NOT FALSE
        AND (w."precision" = b."precision") IS NOT FALSE
    GROUP BY w.name, w.level, b.source, b.host
    -- A host that is known to have the card goes before those that only may.
    QUALIFY rank() OVER (PARTITION BY w.name, w.level ORDER BY names_the_card DESC) = 1
)

-- A stray timing on another card does not make a host fit.
SELECT u.name, u.level, u.source, u.host, h.label
FROM usable AS u
JOIN host_labels AS h ON h.source = u.source AND h.host = u.host
QUALIFY 10 * u.problems >= max(u.problems) OVER (PARTITION BY u.name, u.level)
ORDER BY u.name, u.level, h.label;
