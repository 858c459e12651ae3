"""The fields of a mention."""

TRIPLE = ("subject", "relation", "object")
# The optional fields that ingest keeps as they are.
DETAILS = (
    *("source", "document", "sentence", "valid_from", "valid_to"),
    *("subject_type", "object_type", "subject_type_score", "object_type_score"),
)
MENTION_FIELDS = (*TRIPLE, "score", "mention_id", "subject_name", "object_name", *DETAILS)
PERIOD_COLUMNS = ("valid_from", "valid_to")
TYPE_COLUMNS = ("subject_type", "object_type")
