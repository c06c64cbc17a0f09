-- How far a KernelBench mean may be off, in nanoseconds: the 95% half-width, plus half a unit of
-- the third digit, to which it was rounded. Null without a standard deviation.
CREATE MACRO noise_margin(latency_ns, std_ns, samples) AS
1.96 * std_ns / sqrt(samples) + 0.5 * pow(10, length(latency_ns::VARCHAR) - 3);
