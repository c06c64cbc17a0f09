-- Why two results cannot be compared, in a comparison and in a score alike; null if they can. A
-- card or a precision that is not known may be the same, but the problem has to be known.
CREATE MACRO internal.why_unlike(is_same_card, is_same_precision, is_same_problem) AS
CASE
    WHEN NOT is_same_card THEN 'other GPU'
    WHEN NOT is_same_precision THEN 'other precision'
    WHEN is_same_problem IS NULL THEN 'unknown problem version'
    WHEN NOT is_same_problem THEN 'other problem version'
END;
