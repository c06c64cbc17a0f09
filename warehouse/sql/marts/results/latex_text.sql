-- Text that LaTeX and BibTeX take as nothing but text.
CREATE MACRO internal.latex_text(raw) AS
-- BibTeX counts even escaped braces, so they are named. chr(1) stands for {} until the end.
replace(
    regexp_replace(
        replace(replace(replace(replace(replace(replace(replace(replace(replace(
            regexp_replace(raw, '[\pC\pZ]+', ' ', 'g'),
            '\', '\textbackslash' || chr(1)),
            '{', '\textbraceleft' || chr(1)),
            '}', '\textbraceright' || chr(1)),
            '~', '\textasciitilde' || chr(1)),
            '^', '\textasciicircum' || chr(1)),
            '<', '\textless' || chr(1)),
            '>', '\textgreater' || chr(1)),
            '|', '\textbar' || chr(1)),
            '"', ''''''),
        '([&%$#_])', '\\\1', 'g'
    ),
    chr(1), '{}'
);
