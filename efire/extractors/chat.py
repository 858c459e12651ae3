"""A client for OpenAI's chat completions: it retries, keeps its answers, and counts tokens against a budget."""

import hashlib
import json
import os
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from efire.errors import EfireError

KEY_VARIABLE = "EFIRE_LLM_KEY"
ATTEMPTS = 6
LONGEST_WAIT = 60.0
PASSING = (408, 409, 429, 500, 502, 503, 504, 529)
# What a request can do without, if the server refuses it. OpenAI's newer models have another name for the limit.
OPTIONAL = ("logprobs", "temperature", "seed", "response_format", "max_tokens")
RENAMED = {"max_tokens": "max_completion_tokens"}


class Token(BaseModel):
    token: str
    logprob: float
    bytes: list[int] | None = None


class _Logprobs(BaseModel):
    content: list[Token] | None = None


class _Message(BaseModel):
    content: str | None = None


class Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class Answer(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _PassingError(Exception):
    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


@dataclass
class Chat:
    """Threads may share it. `store` is the cache's folder, of which each answer becomes an entry."""

    address: str
    model: str
    budget: int
    timeout: float
    store: Path | None = None
    first_wait: float = 1.0
    tokens: int = 0
    sent: int = 0
    reused: int = 0
    refused: frozenset[str] = frozenset()
    _reserved: int = 0
    _turn: threading.Condition = field(default_factory=threading.Condition)
    _stopped: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        if not (_key().isascii() and _key().isprintable()):
            raise EfireError(f"{KEY_VARIABLE} holds characters that no key has. Set it again.")
        self._client = httpx.Client(
            timeout=self.timeout, headers={"Authorization": f"Bearer {_key()}"} if _key() else {}
        )

    def close(self) -> None:
        """Also ends the waits of other threads."""
        self._stopped.set()
        self._client.close()

    def ask(self, **request: Any) -> Choice:
        request["model"] = self.model
        digest = hashlib.sha256(json.dumps([self.address, request], sort_keys=True).encode()).hexdigest()
        entry = self.store and self.store / f"answer-{digest}"
        if entry:
            with suppress(OSError, ValidationError):
                choice = Choice.model_validate_json((entry / "answer.json").read_bytes())
                os.utime(entry)
                with self._turn:
                    self.reused += 1
                return choice
        choice = self._within_budget(request)
        if entry:
            entry.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=entry, delete=False) as draft:
                draft.write(choice.model_dump_json().encode())
            Path(draft.name).replace(entry / "answer.json")
        return choice

    def _within_budget(self, request: dict[str, Any]) -> Choice:
        """The most that a request can cost is set aside first, so that those in flight cannot overspend together."""
        most, cost = len(json.dumps(request, ensure_ascii=False).encode()) // 2 + request["max_tokens"], 0
        with self._turn:
            self._turn.wait_for(lambda: not self._reserved or self.tokens + self._reserved + most <= self.budget)
            if self.tokens + most > self.budget:
                raise EfireError(
                    f"The budget of {self.budget:,} tokens allows no more requests, after {self.sent:,} that cost "
                    f"{self.tokens:,}. The answers are kept: run again to go on, or raise --llm-budget."
                )
            self._reserved += most
        try:
            answer = self._with_retries(request)
            cost = (answer.usage and answer.usage.total_tokens) or most
            return answer.choices[0]
        finally:
            with self._turn:
                self._reserved, self.tokens, self.sent = (
                    self._reserved - most,
                    self.tokens + cost,
                    self.sent + bool(cost),
                )
                self._turn.notify_all()

    def _with_retries(self, request: dict[str, Any]) -> Answer:
        backoff = wait_random_exponential(self.first_wait, LONGEST_WAIT)

        def wait(state: RetryCallState) -> float:
            asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
            return min(max(backoff(state), asked), LONGEST_WAIT)

        def sleep(seconds: float) -> None:
            if self._stopped.wait(seconds):
                raise _PassingError("stopped")

        retrying = Retrying(
            sleep, stop_after_attempt(ATTEMPTS), wait, retry_if_exception_type(_PassingError), reraise=True
        )
        try:
            return retrying(self._post, request)
        except _PassingError as error:
            raise EfireError(
                f"{self.address} failed {ATTEMPTS} times ({error}). The answers so far are kept. Check the address, "
                "or run again with a lower --llm-concurrency or a higher --llm-timeout."
            ) from None

    def _post(self, request: dict[str, Any]) -> Answer:
        url = self.address.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        sent = {name: value for name, value in request.items() if name not in self.refused}
        sent |= {other: request[name] for name, other in RENAMED.items() if name in self.refused}
        try:
            response = self._client.post(url, json=sent)
        except httpx.HTTPError as error:
            raise _PassingError(type(error).__name__) from None
        if response.status_code in PASSING:
            wait = response.headers.get("retry-after", "")
            raise _PassingError(f"status {response.status_code}", float(wait) if wait.isdecimal() else 0)
        if response.status_code in (400, 422) and (name := _refused(response.text, sent)):
            with self._turn:
                self.refused |= {name}
            return self._post(request)
        if not response.is_success:
            raise EfireError(f"{self.address} answered {response.status_code}{_refusal(response)}")
        try:
            return Answer.model_validate_json(response.content)
        except ValidationError:
            raise _PassingError("its answer is no chat completion") from None


def _key() -> str:
    """Read only here, and never passed on: it must reach no log and no record of a run."""
    return os.environ.get(KEY_VARIABLE, "").strip()


def _refused(complaint: str, sent: dict[str, Any]) -> str | None:
    """The limit on tokens is never dropped, since the budget rests on it."""
    return next(
        (name for name in OPTIONAL if name in sent and name in complaint and RENAMED.get(name, "") in complaint), None
    )


def _refusal(response: httpx.Response) -> str:
    if response.status_code in (401, 403):  # The body of these often quotes the key.
        return f". Put the key in the environment variable {KEY_VARIABLE}."
    said = " ".join((response.text.replace(_key(), "[key]") if _key() else response.text).split())[:300]
    return f": {said} Check --llm-model, and that the address ends as the server asks, usually in /v1."
