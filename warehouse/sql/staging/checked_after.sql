-- The ingest after which a check judges a new row: its own, or for a whole publication the last.
CREATE MACRO internal.checked_after(first_ingest) AS
CASE WHEN getvariable('is_ranked') THEN 2147483646 ELSE first_ingest END;
