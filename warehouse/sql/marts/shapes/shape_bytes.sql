-- The bytes that such a row reads and writes, each once. Scales and a norm's weights are left out,
-- and so is all but the cache of a decoded token. Experts are taken to be chosen evenly. Attention's
-- queries and output are its activations, and its keys and values its weights.
CREATE MACRO internal.shape_bytes(s, activation_bytes, weight_bytes) AS
CASE s.family
    WHEN 'gemm' THEN s.size_4 * (
        activation_bytes * s.size_1 * (s.size_2::DOUBLE + s.size_3)
        + weight_bytes * s.size_2 * s.size_3
    )
    WHEN 'prefill'
        THEN 2 * (activation_bytes * s.size_2 + weight_bytes * s.size_3) * s.size_1 * s.size_4 * s.size_6
    WHEN 'decode' THEN 2 * weight_bytes * s.size_1 * s.size_3 * s.size_4 * attended(s)
    WHEN 'moe' THEN 2 * activation_bytes * s.size_7 * s.size_1
        + 3 * weight_bytes * s.size_1 * s.size_2 * least(s.size_4, s.size_7::DOUBLE * s.size_3)
        / nullif(s.size_5::DOUBLE * s.size_6, 0)
    ELSE 2 * activation_bytes * s.size_1 * s.size_2
END;
