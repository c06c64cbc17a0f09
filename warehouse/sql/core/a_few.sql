-- The first five of a list, and how many more it has, for a sentence.
CREATE MACRO internal.a_few(items) AS
array_to_string(items[1:5], ', ')
|| CASE WHEN len(items) > 5 THEN ' and ' || (len(items) - 5) || ' more' ELSE '' END;
