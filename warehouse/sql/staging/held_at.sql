-- Whether a row of a history table was in the warehouse at time t.
CREATE MACRO internal.held_at(first_ingest, last_ingest, t) AS
first_ingest IN (
    SELECT ingest_id FROM ingest_log
    WHERE coalesce(published_at, 'infinity'::TIMESTAMPTZ) <= t::TIMESTAMPTZ
)
AND coalesce(last_ingest, 0) NOT IN (
    SELECT ingest_id FROM ingest_log
    WHERE coalesce(published_at, 'infinity'::TIMESTAMPTZ) <= t::TIMESTAMPTZ
);
