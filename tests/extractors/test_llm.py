import math
import threading
from contextlib import closing

import pytest

from efire.errors import EfireError
from efire.extractors.chat import Chat
from efire.extractors.llm import LanguageModel
from efire.extractors.relations import Relation
from efire.text.documents import Document
from tests.extractors.biographies import FACTS, TEXTS, UntrainedContract
from tests.extractors.endpoint import completion, endpoint, listing, reader

RELATIONS = [Relation("born_in"), Relation("died_in")]


def run(address, texts=TEXTS[:1], samples=1, **options):
    with closing(Chat(address, "tiny", **{"budget": 10**6, "timeout": 30, "first_wait": 0.001} | options)) as chat:
        extractor = LanguageModel(chat, RELATIONS, samples)
        found = extractor.extract(Document(str(n), text) for n, text in enumerate(texts))
        return {(each.subject, *each.scores, each.object): max(each.scores.values()) for each in found}, extractor


@pytest.mark.slow
class TestLanguageModel(UntrainedContract):
    @pytest.fixture(scope="class")
    @classmethod
    def extractor(cls):
        with endpoint() as (address, _), closing(Chat(address, "tiny", 10**6, 30)) as chat:
            yield LanguageModel(chat, RELATIONS)


def test_requests_go_out_together_and_hold_the_answer_to_the_schema():
    together = threading.Barrier(4, timeout=30)
    with endpoint(lambda request: (together.wait(), reader(request))[1]) as (address, requests):
        assert list(run(address, TEXTS[:4])[0]) == FACTS[:8]
    fields = requests[0]["response_format"]["json_schema"]["schema"]["properties"]["facts"]["items"]["properties"]
    assert fields["relation"]["enum"] == ["born_in", "died_in"]
    assert (requests[0]["path"], requests[0]["key"]) == ("/v1/chat/completions", None)


def test_a_score_comes_from_the_log_probabilities_of_the_facts_own_tokens():
    content = '{"facts": [{"subject": "Émile", "relation": "born_in", "object": "Lyon"}]}'
    pieces = [(content[: content.index("Lyon")], 0), ("Ly", -0.2), ("on", -0.6), ('"}]}', -5)]
    logprobs = {"content": [{"token": token, "logprob": value} for token, value in pieces]}
    with endpoint(lambda _: (200, completion(content, logprobs=logprobs))) as (address, _):
        assert run(address)[0] == {("Émile", "born_in", "Lyon"): pytest.approx(math.exp(-0.4))}


def test_or_from_how_many_samples_have_the_fact():
    with endpoint(lambda request: (200, completion(listing(*FACTS[: 1 + (request["seed"] == 1)])))) as (address, _):
        assert list(run(address, samples=3)[0].values()) == pytest.approx([3 / 3.5, 1 / 3.5])


def test_a_busy_slow_or_garbled_server_is_asked_again():
    faults, released = [(429, "slow down"), "late", (200, "{broken"), (503, "")], threading.Event()

    def answer(request):
        fault = faults.pop(0) if faults else reader(request)
        return (released.wait(30), (200, ""))[1] if fault == "late" else fault

    with endpoint(answer) as (address, requests):
        try:
            found, extractor = run(address, timeout=0.5)
        finally:
            released.set()
    assert (list(found), extractor.chat.tokens) == (FACTS[:2], 100) and len(requests) >= 5


def test_a_server_that_never_recovers_is_given_up():
    with endpoint(lambda _: (429, "")) as (address, requests), pytest.raises(EfireError, match="status 429"):
        run(address)
    assert len(requests) == 6


def test_a_broken_answer_keeps_its_whole_facts_and_strays_are_counted():
    content = listing(FACTS[0], ("A", "likes", "B"), ("", "born_in", "B"), FACTS[1])[:-12]
    with endpoint(lambda _: (200, completion(content))) as (address, _):
        found, extractor = run(address)
    assert (list(found), extractor.broken, extractor.strays) == (FACTS[:1], 1, 2)


def test_a_fact_may_have_further_fields_or_a_number_and_one_that_lacks_a_field_is_counted():
    content = """{"facts": [{"confidence": 0.9, "subject": "Ada", "relation": "born_in", "object": "London"},
        {"Subject": "Ada", "Relation": "died_in", "Object": 1852}, {"subject": "Ada", "relation": "died_in"}]}"""
    with endpoint(lambda _: (200, completion(content))) as (address, _):
        found, extractor = run(address)
    assert (list(found), extractor.strays) == ([("Ada", "born_in", "London"), ("Ada", "died_in", "1852")], 1)


def test_the_budget_is_never_passed_and_the_next_run_goes_on(tmp_path):
    with endpoint() as (address, requests):
        with pytest.raises(EfireError, match="budget of 2,400 tokens"):
            run(address, TEXTS, budget=2400, store=tmp_path)
        spent = len(requests)
        found, extractor = run(address, TEXTS, store=tmp_path)
    assert 0 < spent == extractor.chat.reused < len(TEXTS) == len(requests)
    assert list(found) == FACTS


@pytest.mark.parametrize("status", [400, 401])
def test_a_refusal_does_not_repeat_the_key(monkeypatch, status):
    monkeypatch.setenv("EFIRE_LLM_KEY", "made-up-key\n")
    with endpoint(lambda _: (status, "bad: made-up-key")) as (address, requests), pytest.raises(EfireError) as raised:
        run(address)
    assert "made-up-key" not in str(raised.value)
    assert [each["key"] for each in requests] == ["Bearer made-up-key"]


def test_an_option_that_the_server_refuses_is_dropped_or_renamed():
    def strict(request):
        if "max_tokens" in request:
            return 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
        refused = [name for name in ("logprobs", "temperature") if name in request]
        return (400, f"Unsupported parameter: {refused[0]}") if refused else reader(request)

    with endpoint(strict) as (address, requests):
        assert list(run(address)[0]) == FACTS[:2]
    assert requests[-1]["max_completion_tokens"] == requests[0]["max_tokens"]
    with endpoint(lambda _: (400, "max_tokens is too large")) as (address, _), pytest.raises(EfireError, match="large"):
        run(address)


def test_what_a_model_thinks_aloud_is_no_fact():
    content = f"<think>Perhaps {listing(FACTS[1])}? No.</think>\n```json\n{listing(FACTS[0])}\n```"
    with endpoint(lambda _: (200, completion(content))) as (address, _):
        found, extractor = run(address)
    assert (list(found), extractor.broken) == (FACTS[:1], 0)


def test_a_later_passage_tells_whom_it_is_about():
    sentences = ["Ada Lovelace was a poet's daughter.", *(f"She wrote note {n} in that year." for n in range(100))]
    with endpoint() as (address, requests):
        run(address, [" ".join(sentences)])
    passages = [each["messages"][-1]["content"] for each in requests]
    assert len(passages) == 3 and all(each.startswith(sentences[0]) for each in passages)
    assert all(sentence in "".join(passages) for sentence in sentences)
