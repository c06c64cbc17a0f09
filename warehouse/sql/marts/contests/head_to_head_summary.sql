-- head_to_head of two user ids, added up for each card and stack.
-- @wins Number of kernels on which the first user has the lower latency.
-- @losses Number of kernels on which the second user has the lower latency.
-- @ties Number of kernels on which their latencies are equal.
-- @score_wins Number of kernels on which the first user has the higher score.
-- @score_losses Number of kernels on which the second user has the higher score.
-- @score_ties Number of kernels on which their scores are equal.
-- @only_a Number of kernels that only the first user has entered.
-- @only_b Number of kernels that only the second user has entered.
-- @geomean_speedup The geometric mean of speedup over the kernels that both have entered.
CREATE MACRO head_to_head_summary(user_a, user_b) AS TABLE
SELECT
    gpu,
    card,
    stack,
    count(*) FILTER (WHERE by_latency = 'win') AS wins,
    count(*) FILTER (WHERE by_latency = 'loss') AS losses,
    count(*) FILTER (WHERE by_latency = 'tie') AS ties,
    count(*) FILTER (WHERE by_score = 'win') AS score_wins,
    count(*) FILTER (WHERE by_score = 'loss') AS score_losses,
    count(*) FILTER (WHERE by_score = 'tie') AS score_ties,
    count(*) FILTER (WHERE by_latency = 'only a') AS only_a,
    count(*) FILTER (WHERE by_latency = 'only b') AS only_b,
    exp(avg(ln(speedup) ORDER BY speedup)) AS geomean_speedup
FROM head_to_head(user_a, user_b)
GROUP BY gpu, card, stack;
