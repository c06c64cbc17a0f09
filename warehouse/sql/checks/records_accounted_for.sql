-- Each upstream record that was seen is in runs or in exclusions.
SELECT * FROM unaccounted
