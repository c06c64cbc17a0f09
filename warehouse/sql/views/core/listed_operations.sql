-- One row per operation that its source still lists, in any version. Internal.
CREATE VIEW listed_operations AS
SELECT DISTINCT source, operation FROM operations WHERE is_current;
