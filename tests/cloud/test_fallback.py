import json

import pytest
from werkzeug.wrappers import Request, Response

from pagepith.cli.main import main
from pagepith.cloud.aws.clients import client
from pagepith.pipeline.stages import STAGES
from tests.cloud.harness import ALL_DOUBTFUL, ARTICLE, article, writes


def local_tier(monkeypatch, redo):
    """Put `redo(selection)` in place of the heavier local models."""
    monkeypatch.setitem(
        STAGES, "fallback", lambda context, first: redo(first) if context.options.fallback else first
    )


def keep_everything(selection):
    return selection.keeping(selection.keep | True)


@pytest.fixture
def doubtful(deploy):
    aws = deploy(ALL_DOUBTFUL)
    aws.pages.put("a", article("older"))
    aws.drain("IngestQueue")
    return aws


def test_a_doubtful_page_is_provisional_then_final(doubtful):
    first = doubtful.record("a")
    assert (first.status, doubtful.waiting("FallbackQueue")) == ("provisional", 1)
    assert doubtful.markdown("a") == first.result.markdown
    doubtful.drain()
    final = doubtful.record("a")
    assert (final.status, final.fallback.first) == ("final", first.result)
    assert (final.fallback.winner == "local_model") == (final.result.method == "fallback")


def test_a_winning_answer_replaces_the_first_which_is_kept(doubtful, monkeypatch):
    local_tier(monkeypatch, keep_everything)
    doubtful.drain()
    record = doubtful.record("a")
    assert record.fallback.winner == "local_model"
    assert "Privacy" in record.result.content and "Privacy" in doubtful.markdown("a")
    assert "Privacy" not in record.fallback.first.content


def test_a_slow_fallback_does_not_replace_a_newer_result(doubtful):
    def overtake():
        doubtful.pages.put("a", article("newer"))
        doubtful.announce("a")

    doubtful.once_before(writes(".json"), overtake)
    doubtful.drain("FallbackQueue")
    record = doubtful.record("a")
    assert "newer" in record.result.content and "newer" in record.fallback.first.content


def test_a_deleted_page_keeps_its_first_answer(doubtful):
    doubtful.pages.delete("a")
    doubtful.drain()
    assert (doubtful.record("a").status, doubtful.record("a").fallback.reason) == ("final", "page_deleted")


def test_a_fallback_that_keeps_failing_is_final_and_can_be_redriven(doubtful, monkeypatch):
    local_tier(monkeypatch, lambda result: 1 / 0)
    doubtful.drain()
    assert (doubtful.record("a").status, doubtful.record("a").fallback.reason) == ("final", "gave_up")
    assert doubtful.waiting("FallbackDeadLetters") == 1
    monkeypatch.undo()
    local_tier(monkeypatch, keep_everything)
    assert main(["redrive"]) == 0
    doubtful.drain()
    assert doubtful.record("a").fallback.winner == "local_model"


@pytest.fixture
def with_server(deploy, serve, monkeypatch):
    """A stack whose language model is a stand-in that gives `answers` in turn."""
    local_tier(monkeypatch, lambda result: result)

    def start(*answers):
        seen, waiting = [], list(answers)

        @Request.application
        def server(request):
            seen.append(request.headers["Authorization"])
            status, finish, text = waiting.pop(0)
            choice = {"finish_reason": finish, "message": {"content": text}}
            return Response(json.dumps({"choices": [choice], "usage": {"total_tokens": 700}}), status)

        llm = {
            "LlmProvider": "openai",
            "LlmModel": "m",
            "LlmBaseUrl": serve(server),
            "LlmSecretArn": "llm-key",
        }
        aws = deploy({**ALL_DOUBTFUL, **llm, "KeepLlmAnswers": "true"})
        client("secretsmanager").create_secret(Name="llm-key", SecretString="sesame\n")
        aws.pages.put("a", ARTICLE)
        aws.drain()
        return aws, seen

    return start


def test_a_language_model_is_retried_when_busy_and_its_answer_kept_as_model_labelled(with_server):
    aws, seen = with_server((429, None, None), (200, "stop", "0"))
    record = aws.record("a")
    assert seen == ["Bearer sesame"] * 2
    assert (record.result.content, record.result.method) == ("The Crumb Ledger", "fallback")
    assert (record.fallback.winner, record.fallback.language_model_tokens) == ("language_model", 700)
    training = aws.stack.bucket("Training")
    (label,) = training.objects("model-labelled/ground-truth/")
    assert json.loads(training.read(label["Key"])[0])["labelled_by"] == "language_model"


def test_selectors_change_what_the_language_model_chose(with_server):
    aws, seen = with_server((200, "stop", "0"))
    asked = {"key": "a", "url": "https://crumb.example/a", "keep": ["h2"]}
    aws.api.post("/corrections", json=asked).raise_for_status()
    content = aws.record("a").result.content
    assert content.startswith("The Crumb Ledger") and "Warm the water" in content
    assert ("A loaf that doubled" in content, len(seen)) == (False, 1)


def test_a_bad_answer_leaves_the_earlier_result_standing(with_server):
    aws, _ = with_server((200, "stop", "Buy our pills"))
    record = aws.record("a")
    assert (record.status, record.result) == ("final", record.fallback.first)
    assert record.fallback.language_model_error.code == "malformed_answer"
    assert "pills" not in record.model_dump_json()
    assert not list(aws.stack.bucket("Training").objects())


def test_a_misconfigured_model_raises_an_alarm_and_the_page_waits_for_a_redrive(with_server, capsys):
    aws, seen = with_server((400, None, "Unsupported parameter"), (200, "stop", "0"))
    record = aws.record("a")
    assert (record.status, len(seen), aws.waiting("FallbackDeadLetters")) == ("provisional", 1, 1)
    assert "Unsupported parameter" in record.fallback.language_model_error.message
    alarm = aws.local.deployment.named("LanguageModelAlarm").properties
    assert f'"{alarm["MetricName"]}":[1.0]' in capsys.readouterr().out
    main(["redrive"])
    aws.drain()
    assert (aws.record("a").status, aws.record("a").fallback.winner) == ("final", "language_model")


def test_deleting_a_page_deletes_the_label_that_a_model_gave_it(with_server):
    aws, _ = with_server((200, "stop", "0"))
    aws.pages.put("a", b"")
    assert main(["delete", "a"]) == 0
    assert not list(aws.stack.bucket("Training").objects())
