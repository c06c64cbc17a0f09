-- An address without its login and its query, which an earlier release may have stored.
CREATE MACRO internal.without_login(address) AS
CASE
    WHEN starts_with(address, '/') THEN address
    ELSE regexp_replace(
        regexp_replace(address, '^(?:(\w+://)[^/:@\s]*:|[^/:@\s]+:[^/])[^?]*@([^@]*[.:/])', '\1\2'),
        '(?s)[?#].*',
        ''
    )
END;
