-- The sittings that measured each kernel.
SELECT card, operation, implementation, unit, list_sort(list(DISTINCT "position")) AS positions
FROM series
WHERE source = $source AND machine = $machine AND is_history AND outcome = 'timed'
GROUP BY ALL;
