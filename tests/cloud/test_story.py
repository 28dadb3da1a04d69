"""What `make retrain-local` plays, on invented sites."""

import pytest

from infra.local.stack import LocalStack
from infra.retrain.__main__ import PARAMETERS
from infra.retrain.scenario import MIN_PAGES, choose_pages
from infra.retrain.story import StepFailedError, Story
from tests.training.corpora import write_corpus


@pytest.fixture
def pages(tmp_path):
    return choose_pages(write_corpus(tmp_path / "sites", sites=MIN_PAGES + 6, pages=1), MIN_PAGES + 6)


def test_the_whole_loop(pages, tmp_path, capsys):
    with LocalStack(PARAMETERS) as local:
        local.environment["MAX_LATENCY_RATIO"] = "1000"  # A busy machine must not decide the verdict.
        Story(local, pages, tmp_path).play()
    assert "ok the rollback takes effect" in capsys.readouterr().out


def test_a_step_that_goes_wrong_ends_the_story(pages, tmp_path):
    with (
        LocalStack({"TrainingHyperparameters": '{"effort": "none"}'}) as local,
        pytest.raises(StepFailedError, match="hyperparameter effort"),
    ):
        Story(local, pages, tmp_path).play()
