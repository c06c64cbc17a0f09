-- A number under its key, as RFC 8785 writes it. Null without the number.
CREATE MACRO internal.canonical_member(name, number) AS
'"' || name || '":' || CASE
    WHEN number = trunc(number) THEN number::BIGINT::VARCHAR ELSE to_json(number)::VARCHAR
END;
