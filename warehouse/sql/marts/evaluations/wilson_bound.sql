-- One end of Wilson's 95% interval for a share of n: the low one for sign -1, the high one for 1.
CREATE MACRO internal.wilson_bound(share, n, sign) AS
CASE WHEN share = (1 + sign) / 2 THEN share ELSE
    (
        2 * n * share + 1.959964 ** 2
        + sign * 1.959964 * sqrt(1.959964 ** 2 + 4 * n * share * (1 - share))
    ) / (2 * (n + 1.959964 ** 2))
END;
