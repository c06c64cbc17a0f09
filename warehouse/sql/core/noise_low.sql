-- The low end of the interval that every verdict on noise uses: that of the 95% interval, which
-- stops at the fastest trial, widened for rounding to three digits. Null without an interval.
CREATE MACRO noise_low(latency_ns, ci95_low_ns) AS ci95_low_ns - rounding_ns(latency_ns);
