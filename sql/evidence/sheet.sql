-- The review sheet: each triple of `cited` with an empty verdict, and the three best sentences and documents behind it.
CREATE VIEW sheet AS
SELECT row_id(subject, relation, object) AS row_id, subject, relation, object, NULL::VARCHAR AS correct,
    CASE WHEN subject_name IS NOT NULL OR object_name IS NOT NULL THEN
        concat_ws(' ', coalesce(subject_name, subject), relation, coalesce(object_name, object))
    END AS in_words,
    -- A spreadsheet's cell holds 32,767 characters.
    nullif(array_to_string(list_transform(sentences[:3], lambda text: text[:5000]), ' | '), '') AS sentences,
    nullif(array_to_string(documents[:3], ' | '), '') AS documents,
    nullif(array_to_string(sources[:10], ' | '), '') AS sources
FROM cited JOIN citations USING (place)
ORDER BY place;
