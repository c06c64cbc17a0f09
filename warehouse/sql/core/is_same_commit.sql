-- Whether two names are of one commit. Only a hash may be cut short: v1.2 is not v1.20, nor the build
-- 1000 the build 1000000. Imports follow the same rule, in connectors/local/bench/commits.py.
CREATE MACRO internal.is_same_commit(one, other) AS CASE
    WHEN one = other THEN true
    WHEN starts_with(lower(one), lower(other)) OR starts_with(lower(other), lower(one))
        THEN regexp_full_match(one || ' ' || other, '(?i)[0-9a-f]{4,64} [0-9a-f]{4,64}') AND (
            len(one) = len(other) OR least(len(one), len(other)) >= 7
            OR greatest(len(one), len(other)) >= CASE
                WHEN regexp_full_match(one || other, '[0-9]+') THEN 40 ELSE 7
            END
        )
    ELSE false
END;
