-- One row per operation that its source still lists, in any version.
-- key: source, operation
CREATE VIEW internal.listed_operations AS
SELECT DISTINCT source, operation FROM operations WHERE is_current;
