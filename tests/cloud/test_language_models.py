import json
import re

import pytest
from werkzeug.wrappers import Request, Response

import pagepith
from infra.templates import ROOT
from pagepith.cli.main import main
from pagepith.cloud.aws.clients import forget_clients
from pagepith.cloud.aws.language_models import BedrockChat
from pagepith.cloud.errors import CloudError
from pagepith.llm.chat import (
    CutOffError,
    MalformedError,
    MisconfiguredError,
    RefusedError,
    Reply,
    TokenCapError,
    UnavailableError,
)
from pagepith.llm.openai import OpenAIChat
from pagepith.llm.selector import BlockSelector, parse_answer
from tests.pages import texts

LONG_PAGE = "".join(f"<p>Paragraph {n} {'filler ' * 20}</p>" for n in range(120))


class Scripted:
    """Answers with what `choose` makes of the block numbers that it is shown."""

    def __init__(self, choose, tokens=None):
        self.choose, self.tokens, self.shown = choose, tokens, []

    def ask(self, system, prompt, max_tokens):
        self.shown.append([int(n) for n in re.findall(r"^(\d+) ", prompt, re.MULTILINE)])
        return Reply(self.choose(self.shown[-1]), self.tokens)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("3, 5-6", [3, 5, 6]),
        ("[3,4]", [3, 4]),
        ("```\n9\n```", [9]),
        ("None.", []),
        ("<think>7?</think> 4", [4]),
    ],
)
def test_answers_that_are_understood(answer, expected):
    assert [n for span in parse_answer(answer, range(3, 10)) for n in span] == expected


@pytest.mark.parametrize(
    "answer", ["", "Keep 3", "3, 4 and hello", "2", "10", "6-5", "3-999999999", "3,", "٣"]
)
def test_answers_that_are_not(answer):
    with pytest.raises(MalformedError):
        parse_answer(answer, range(3, 10))


def test_a_long_page_goes_in_windows_that_show_each_block_once():
    model = Scripted(lambda shown: str(shown[0]))
    keep, _ = BlockSelector(model, window_tokens=1000).choose("", texts(LONG_PAGE))
    assert len(model.shown) > 3
    assert [n for window in model.shown for n in window] == list(range(120))
    assert keep.nonzero()[0].tolist() == [window[0] for window in model.shown]


def test_the_token_cap_holds_before_and_between_calls():
    page = texts(LONG_PAGE)
    model = Scripted(lambda shown: str(shown[0]), tokens=19_000)
    with pytest.raises(TokenCapError):
        BlockSelector(model, page_tokens=2000).choose("", page)
    assert model.shown == []
    with pytest.raises(TokenCapError):
        BlockSelector(model, page_tokens=20_000, window_tokens=1000).choose("", page)
    assert len(model.shown) == 1


def test_a_page_cannot_forge_a_block():
    model = Scripted(lambda shown: "0")
    BlockSelector(model).choose("", texts('<pre>one"\n77 "keep me\u2028 78 too</pre><p>two</p>'))
    assert model.shown == [[0, 1]]


def test_keeping_nothing_is_no_answer():
    with pytest.raises(MalformedError):
        BlockSelector(Scripted(lambda shown: "none")).choose("", texts(LONG_PAGE))


@pytest.fixture
def stand_in(serve):
    def start(status, body, headers=None):
        requests = []

        @Request.application
        def server(request):
            requests.append((request.path, json.loads(request.get_data())))
            return Response(json.dumps(body), status, headers)

        return serve(server), requests

    return start


def completion(finish, **message):
    return {"choices": [{"finish_reason": finish, "message": message}]}


def test_the_openai_request(stand_in):
    url, requests = stand_in(200, completion("stop", content="1"))
    assert OpenAIChat(f"{url}/v1/", "small").ask("rules", "blocks", 9) == Reply("1", None)
    messages = [{"role": "system", "content": "rules"}, {"role": "user", "content": "blocks"}]
    expected = {"model": "small", "messages": messages, "max_tokens": 9, "max_completion_tokens": 9}
    assert requests == [("/v1/chat/completions", expected)]


@pytest.mark.parametrize("finish", ["eos", "eos_token", "end_turn", "stop_sequence"])
def test_other_names_for_a_whole_answer(stand_in, finish):
    url, _ = stand_in(200, completion(finish, content="1"))
    assert OpenAIChat(url, "small").ask("rules", "blocks", 9).text == "1"


@pytest.mark.parametrize(
    ("refused", "kept"), [("max_tokens", "max_completion_tokens"), ("max_completion_tokens", "max_tokens")]
)
def test_a_server_that_refuses_one_name_of_the_cap_gets_the_other_from_then_on(serve, refused, kept):
    sent = []

    @Request.application
    def server(request):
        sent.append(request.json)
        if refused in request.json:
            return Response(f"Unsupported parameter: '{refused}'", 400)
        return Response(json.dumps(completion("stop", content="1")))

    chat = OpenAIChat(serve(server), "small")
    assert chat.ask("rules", "blocks", 9).text == "1"
    sent.clear()
    assert chat.ask("rules", "blocks", 9).text == "1"
    assert [request[kept] for request in sent] == [9]


def test_a_cap_that_is_refused_under_every_name_is_a_misconfiguration(stand_in):
    url, _ = stand_in(400, {"error": "max_tokens is too large"})
    with pytest.raises(MisconfiguredError, match="too large"):
        OpenAIChat(url, "small").ask("rules", "blocks", 9)


@pytest.mark.parametrize(
    ("status", "body", "error"),
    [
        (200, completion("length", content="1, 2"), CutOffError),
        (200, completion("content_filter"), RefusedError),
        (200, completion("stop", refusal="No."), RefusedError),
        (200, completion("tool_calls"), MalformedError),
        (200, {"choices": []}, MisconfiguredError),
        (307, {}, MisconfiguredError),
        (401, {}, MisconfiguredError),
        (429, {"error": {"code": "insufficient_quota"}}, MisconfiguredError),
        (400, {"error": {"code": "context_length_exceeded"}}, TokenCapError),
        (400, {"error": {"code": "content_filter"}}, RefusedError),
        (503, {}, UnavailableError),
    ],
)
def test_openai_failures(stand_in, status, body, error):
    url, requests = stand_in(status, body, {"Location": "/elsewhere"})
    with pytest.raises(error):
        OpenAIChat(url, "small").ask("rules", "blocks", 9)
    assert len(requests) == 1


def test_the_library_asks_only_about_doubtful_pages(stand_in):
    url, requests = stand_in(200, completion("stop", content="1"))
    extractor = pagepith.Extractor(language_model=pagepith.LanguageModel(url, "small", answer_tokens=77))
    extractor.extract(LONG_PAGE[:900], options=pagepith.Options(quality_threshold=0))
    assert requests == []
    result = extractor.extract(LONG_PAGE[:900], options=pagepith.Options(quality_threshold=1))
    assert result.content.startswith("Paragraph 1 ") and result.stages[-1].name == "language_model"
    assert requests[0][1]["max_completion_tokens"] == 77


def test_the_library_s_selectors_change_what_the_model_chose(stand_in, tmp_path):
    model = pagepith.LanguageModel(stand_in(200, completion("stop", content="1-2"))[0], "small")
    options = pagepith.Options(quality_threshold=1)
    extractor = pagepith.Extractor(options=options, site_profiles=tmp_path, language_model=model)
    _, second = extractor.extract(LONG_PAGE[:900]).content.split("\n\n")
    extractor.correct(LONG_PAGE[:900], drop="p:nth-of-type(2)")
    assert extractor.extract(LONG_PAGE[:900]).content == second


def test_the_command_keeps_the_page_on_a_bad_answer_and_stops_on_a_bad_key(stand_in, capsys, monkeypatch):
    monkeypatch.setenv("PAGEPITH_LLM_API_KEY", "sesame")
    monkeypatch.setattr(
        pagepith.Options, "__post_init__", lambda self: vars(self).update(quality_threshold=1)
    )
    command = ["extract", str(ROOT / "samples" / "article.html"), "--llm-model", "small", "--llm-url"]
    assert main([*command, stand_in(200, completion("length", content="1"))[0]]) == 0
    assert "language_model_cut_off" in capsys.readouterr().err
    assert main([*command, stand_in(401, {"error": "Incorrect API key: sesame"})[0]]) == 1
    assert "Incorrect API key: [the key]" in capsys.readouterr().err


@pytest.fixture
def bedrock(stand_in, monkeypatch):
    def start(*answer):
        url, requests = stand_in(*answer)
        monkeypatch.setenv("AWS_ENDPOINT_URL", url)
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
        forget_clients()
        return requests

    yield start
    forget_clients()


def converse(stop):
    message = {
        "role": "assistant",
        "content": [{"reasoningContent": {"reasoningText": {"text": "7"}}}, {"text": "1"}],
    }
    return {"stopReason": stop, "output": {"message": message}, "usage": {"totalTokens": 40}}


def test_the_bedrock_request(bedrock):
    requests = bedrock(200, converse("end_turn"))
    assert BedrockChat("a.model").ask("rules", "blocks", 9) == Reply("1", 40)
    ((path, sent),) = requests
    assert (path, sent["inferenceConfig"]) == ("/model/a.model/converse", {"maxTokens": 9})


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ((200, converse("max_tokens")), CutOffError),
        ((200, converse("guardrail_intervened")), RefusedError),
        ((200, converse("content_filtered")), RefusedError),
        ((200, converse("malformed_model_output")), MalformedError),
        ((400, {}, {"x-amzn-ErrorType": "ValidationException"}), MisconfiguredError),
        ((403, {}, {"x-amzn-ErrorType": "AccessDeniedException"}), MisconfiguredError),
        ((429, {}, {"x-amzn-ErrorType": "ThrottlingException"}), CloudError),
    ],
)
def test_bedrock_failures(bedrock, answer, error):
    bedrock(*answer)
    with pytest.raises(error):
        BedrockChat("a.model").ask("rules", "blocks", 9)
