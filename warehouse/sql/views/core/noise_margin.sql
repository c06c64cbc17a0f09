-- How far a KernelBench mean may be off, in nanoseconds: the 95% half-width, plus half a unit of
-- the third digit, to which it was rounded. Null without a standard deviation. It can reach below
-- the fastest trial, so verdicts use noise_low and noise_high.
CREATE MACRO noise_margin(latency_ns, std_ns, samples) AS
1.96 * std_ns / sqrt(samples) + rounding_ns(latency_ns);
