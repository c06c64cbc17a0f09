-- False if a side's name has one meaning, and otherwise an error.
CREATE MACRO internal.is_misnamed(side, meanings, kinds, advice) AS CASE
    WHEN len(meanings) = 1 THEN false
    WHEN len(meanings) > 1 THEN error(concat('''', side, ''' has several meanings: ', array_to_string(meanings, ', ')))
    ELSE error(concat('no ', kinds, ' is called ''', side, '''. ', coalesce(advice, '`kernelrank hosts` lists them.')))
END;
