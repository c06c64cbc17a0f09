-- The high end of the interval that every verdict on noise uses; see noise_low.
CREATE MACRO noise_high(latency_ns, ci95_high_ns) AS ci95_high_ns + rounding_ns(latency_ns);
