-- A message about an address, without that address's query or any login.
CREATE MACRO internal.without_secrets(message, address) AS
regexp_replace(
    regexp_replace(
        regexp_replace(
            regexp_replace(
                replace(
                    replace(message, address, without_login(address)),
                    regexp_extract(address, '(?s)^[^/?#][^?#]*([?#].+)', 1),
                    ''
                ),
                '://[^\s'']*@', '://', 'g'
            ),
            '(^|[\s''])[^\s'':/]+:[^\s'']*@', '\1', 'g'
        ),
        '(a redirect to [^\s?#]*)[?#]\S*[^\s,]', '\1', 'g'
    ),
    '(Unsupported proxy syntax in |Failed to parse: )''.*''', '\1''...''', 'g'
);
