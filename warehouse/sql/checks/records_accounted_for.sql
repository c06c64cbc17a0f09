-- Each upstream record that was seen is in runs, in rates or in exclusions.
SELECT * FROM unaccounted
