-- The objects that are values, with their forms and types in XML Schema.
-- A name that is also a subject is a thing, as is a whole number among its relation's names, such as the novel 1984.
CREATE VIEW literals AS
WITH typed AS (
    SELECT relation, object, CASE
        WHEN regexp_full_match(object, '\d{4}-\d\d-\d\d') THEN try_cast(object AS DATE)
        WHEN regexp_matches(object, '\pL{3}.* \d{4}$')
            THEN try_strptime(object, ['%d %B %Y', '%d %b %Y', '%B %d, %Y', '%b %d, %Y', '%B %d %Y'])::DATE
    END AS day, CASE
        WHEN day IS NOT NULL THEN 'date'
        WHEN regexp_full_match(object, '\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?')
            AND try_cast(object[:19] AS TIMESTAMP) IS NOT NULL THEN 'dateTime'
        WHEN regexp_full_match(object, '\d{4}-(0[1-9]|1[0-2])') THEN 'gYearMonth'
        WHEN regexp_full_match(object, '0|-?[1-9]\d*') THEN 'integer'
        WHEN regexp_full_match(object, '-?(0|[1-9]\d*)\.\d+') THEN 'decimal'
        WHEN regexp_full_match(object, '-?[1-9](\.\d+)?[eE][+-]\d+') THEN 'double'
    END AS kind,
    regexp_replace(lower(regexp_replace(relation, '(\p{Ll})(\p{Lu})', '\1 \2', 'g')), '\PL+', ' ', 'g').trim() AS words,
    -- "Birth year" and "year of birth" name a year. "Salary per year" and "fiscal year revenue" do not.
    regexp_matches(words, '(^| )(year|date)( of .*| \pL+ed( .*)?| born| built)?$')
        AND NOT regexp_matches(words, '(^| )(per|an?|each|every|this|last|next|previous|by|to|over) (\pL+ )?(year|date)$') AS names_year
    FROM (SELECT DISTINCT relation, object FROM cited)
)
SELECT relation, object, coalesce(day::VARCHAR, object) AS form, CASE
    WHEN regexp_full_match(object, '[12]\d{3}') AND object <= '2200'
        AND (bool_or(kind IN ('date', 'gYearMonth')) OVER own OR names_year)
    THEN 'gYear' ELSE kind
END AS datatype
FROM typed
WINDOW own AS (PARTITION BY relation)
QUALIFY kind IS NOT NULL AND (kind <> 'integer' OR 2 * count(kind) OVER own >= count(*) OVER own)
    AND object NOT IN (SELECT subject FROM cited UNION SELECT name FROM nodes WHERE shown <> name);
