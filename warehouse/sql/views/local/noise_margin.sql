-- The 95% half-width of a mean, plus half a unit of the third digit, to which KernelBench rounds.
CREATE MACRO noise_margin(mean_ns, deviation_ns, trials) AS
1.96 * deviation_ns / sqrt(trials) + 0.5 * pow(10, length(mean_ns::VARCHAR) - 3);
