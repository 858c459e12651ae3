"""Text2KGBench's ontologies in JSON: concepts, and relations with a domain and a range."""

from pydantic import BaseModel, ValidationError

from efire.constraints.schema import Schema
from efire.errors import InputError


class Concept(BaseModel):
    qid: str
    label: str


class Relation(BaseModel):
    label: str
    domain: str = ""
    range: str = ""


class Ontology(BaseModel):
    concepts: list[Concept]
    relations: list[Relation]


def read_text2kg(text: str, name: str) -> Schema:
    try:
        ontology = Ontology.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{name}, {'.'.join(map(str, fault['loc'])) or 'its JSON'}: {fault['msg']}.") from None
    schema, labels = Schema(), {concept.qid: concept.label for concept in ontology.concepts}
    for relation in ontology.relations:
        schema.add("relation", relation.label)
        schema.add("S", relation.label, labels.get(relation.domain, relation.domain))
        schema.add("O", relation.label, labels.get(relation.range, relation.range))
    for kind in {*labels.values(), *(value for _, _, value in schema.axioms)} - {""}:
        schema.add("type", kind)
    return schema
