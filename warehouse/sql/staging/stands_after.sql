-- Whether a row of a history table was held once an ingest had been loaded.
CREATE MACRO internal.stands_after(ingest, first_ingest, last_ingest) AS
first_ingest <= ingest AND ingest < coalesce(last_ingest, 2147483647);
