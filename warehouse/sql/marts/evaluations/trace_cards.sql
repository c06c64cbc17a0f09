-- One row per card that an imported trace names, beside those that SOL-ExecBench's baselines, bounds
-- and boards are for, which official lists. gpu is the one of those that it may be.
-- key: hardware
CREATE VIEW internal.trace_cards AS
WITH board_gpus AS (
    -- Until somebody has entered, no board's row names a GPU.
    SELECT unnest(coalesce(list(DISTINCT card), ['NVIDIA B200'])) AS gpu
    FROM counted_entries
    WHERE source = 'sol-execbench'
)

SELECT
    hardware,
    min(gpu) FILTER (WHERE len(card_words(hardware)) > 0 AND same_card(hardware, gpu) IS NOT FALSE) AS gpu,
    bool_and(same_card(hardware, gpu) IS FALSE) AS is_other,
    string_agg(gpu, ' or ' ORDER BY gpu) AS official
FROM (SELECT DISTINCT hardware FROM held_trace_lines) AS cards
CROSS JOIN board_gpus
GROUP BY hardware;
