-- Whether any kernel can run in so many milliseconds. The quickest known takes 896 ns.
CREATE MACRO internal.is_possible_time(latency_ms) AS
latency_ms >= 1e-4;
