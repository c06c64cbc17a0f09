-- Half a unit of a latency's third significant digit, to which KernelBench rounds.
CREATE MACRO internal.rounding_ns(latency_ns) AS 0.5 * pow(10, length(latency_ns::VARCHAR) - 3);
