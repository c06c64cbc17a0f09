-- What to say of a pair whose sides state a and b of something, such as the GPU. is_same is null
-- where that cannot be told.
CREATE MACRO internal.likeness_caveat(noun, a, b, is_same) AS
CASE
    WHEN NOT is_same THEN 'the ' || noun || ' differs: ' || a || ' against ' || b
    WHEN is_same IS NULL AND coalesce(a, b) IS NOT NULL AND a IS DISTINCT FROM b
        THEN 'the ' || noun || ' may differ: ' || coalesce(a, 'none stated') || ' against '
            || coalesce(b, 'none stated')
END;
