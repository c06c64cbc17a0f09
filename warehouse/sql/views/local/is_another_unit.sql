-- Whether a geometric mean of so many ratios of times shows that one side is in another unit, which
-- is off by 1,000. A kernel or two can truly be 100 times as fast or slow, but not a level. Internal.
CREATE MACRO is_another_unit(geomean, ratios) AS
abs(ln(geomean)) > ln(CASE WHEN ratios < 3 THEN 500 ELSE 100 END);
