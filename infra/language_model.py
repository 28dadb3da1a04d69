"""Ask a real OpenAI-compatible server on loopback for the content of some pages, and report what it does."""

import os
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress
from pathlib import Path

import urllib3

import pagepith
from infra.local.arguments import files_in, fresh_logs
from infra.loopback import stay_on_loopback
from pagepith.evaluation.measures import word_score
from pagepith.llm.chat import Reply
from pagepith.llm.openai import OpenAIChat
from pagepith.llm.selector import BlockSelector
from pagepith.result import parts_of

_START_SECONDS = 300


class _Overheard(OpenAIChat):
    def ask(self, system: str, prompt: str, max_tokens: int) -> Reply:
        reply = super().ask(system, prompt, max_tokens)
        print(f"    {reply.tokens} tokens in all: {reply.text[:80]!r}")
        return reply


@contextmanager
def served(transformers: Path, model: str) -> Iterator[str]:
    """`transformers serve`, which downloads the model if it must. Gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (logs := fresh_logs("language-model")).mkdir(parents=True, exist_ok=True)
    command = [str(transformers), "serve", model, "--host", "127.0.0.1", "--port", str(port)]
    environment = os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with (
        (logs / "server.log").open("wb") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=environment) as server,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _answers(f"http://127.0.0.1:{port}/health"):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"the server did not start; see {log.name}")
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _answers(url: str) -> bool:
    try:
        return urllib3.request("GET", url, retries=False, timeout=2).status == 200
    except urllib3.exceptions.HTTPError:
        return False


def outcome_of(selector: BlockSelector, page: Path) -> str:
    try:
        first = pagepith.extract(page.read_bytes())
        texts = parts_of(first)[0].table.texts()
        answer = "\n".join(compress(texts, selector.choose(first.title or "", texts)[0]))
    except pagepith.PagepithError as error:
        print(f"    {error.code}: {error}")
        return error.code
    print(f"    word F1 against the local models: {word_score(answer, first.content).f1:.2f}")
    return "answered"


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--transformers", type=Path, required=True, help="that command's path")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--answer-tokens", type=int, default=128)
    args = parser.parse_args()
    stay_on_loopback()
    outcomes: Counter[str] = Counter()
    with served(args.transformers, args.model) as url:
        selector = BlockSelector(_Overheard(url, args.model), answer_tokens=args.answer_tokens)
        for page in files_in(args.pages):
            print(page.name)
            outcomes[outcome_of(selector, page)] += 1
        print("a request for a model that the server does not have")
        refusal = outcome_of(
            BlockSelector(_Overheard(url, "absent"), answer_tokens=8), files_in(args.pages)[0]
        )
    print(", ".join(f"{count} {name}" for name, count in outcomes.most_common()))
    # A poor answer does not fail the check. A refused request does, since it means that ours was malformed.
    refused = {"language_model_misconfigured", "language_model_unavailable"} & outcomes.keys()
    return int(bool(refused) or refusal == "answered")


if __name__ == "__main__":
    sys.exit(main())
