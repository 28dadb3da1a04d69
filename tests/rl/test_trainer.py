import json
import os
import signal
from argparse import ArgumentParser
from dataclasses import asdict, replace

import pytest
import torch
from safetensors.torch import load_file, save_file

from pagepith.errors import BundleError, OptionError
from pagepith_training.rl import trainer
from pagepith_training.rl.arguments import add_policy_arguments, policy_settings
from pagepith_training.rl.forecast import Forecast
from pagepith_training.rl.pages import Target
from pagepith_training.rl.play import mean_score
from pagepith_training.rl.run import Run
from pagepith_training.rl.served import ONNX_FILE, WEIGHTS_FILE, load_policy
from pagepith_training.rl.split import split_by_site
from pagepith_training.rl.tracking import EXPERIMENT, import_mlflow
from pagepith_training.rl.trainer import (
    CHECKPOINT_FILE,
    PLOT_FILE,
    REPORT_FILE,
    TrainingStopped,
    train_policy,
)
from pagepith_training.settings import ALGORITHMS, PolicySettings
from tests.rl.tasks import comment_pages

PAGES = comment_pages(24)
SHORT = PolicySettings(episodes=320, hyperparameters={"batch_size": 32})


def same_weights(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


def mislabelled(pages, sites):
    """On these sites, the last section is content exactly where it is named as comments."""

    def flipped(target):
        matched = target.matched.copy()
        matched[-3:] = target.tokens[-3:] - matched[-3:]
        return Target(target.tokens, matched, float(matched.sum()), matched > 0)

    return [replace(page, target=flipped(page.target)) if page.site in sites else page for page in pages]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    return folder, train_policy(PAGES, folder, SHORT)


def test_a_run_improves_held_out_pages_and_writes_its_files(trained):
    folder, report = trained
    assert report.accepted and report.before < 1 and report.after == pytest.approx(1.1)
    assert json.loads((folder / REPORT_FILE).read_text()) == asdict(report)
    assert (folder / PLOT_FILE).read_bytes().startswith(b"\x89PNG")
    assert sum((folder / name).stat().st_size for name in (ONNX_FILE, WEIGHTS_FILE)) < 1_000_000


def test_fine_tuning_that_does_harm_says_so_and_keeps_the_starting_policy(trained, tmp_path):
    start = trained[0] / WEIGHTS_FILE
    pages = mislabelled(PAGES, {task.page.site for task in split_by_site(PAGES).training})
    report = train_policy(pages, tmp_path, SHORT, start)
    assert report.before == pytest.approx(1.1) and report.after < 1.05 and not report.accepted
    assert "made things worse" in report.summary()
    assert same_weights(load_file(start), load_file(tmp_path / WEIGHTS_FILE))


def test_a_harmful_first_policy_is_written_as_one_that_never_edits(tmp_path):
    split = split_by_site(PAGES)
    report = train_policy(mislabelled(PAGES, {task.page.site for task in split.training}), tmp_path, SHORT)
    assert not report.accepted
    assert mean_score(load_policy(tmp_path / WEIGHTS_FILE), split.validation) == report.without_policy


def test_another_algorithm_fine_tunes_on_unlabelled_pages(trained, tmp_path):
    settings = PolicySettings(algorithm="ppo", episodes=64, curriculum=True, shaped_reward=True)
    report = train_policy(comment_pages(24, labelled=False), tmp_path, settings, trained[0] / WEIGHTS_FILE)
    assert (report.measure, report.started_from) == ("label-free score", "an earlier policy's forecast")


def test_sigterm_then_resume_ends_as_an_unbroken_run(trained, tmp_path, monkeypatch):
    play_round = Run.play_round

    def interrupted(run):
        if run.episodes == 64:
            os.kill(os.getpid(), signal.SIGTERM)
        return play_round(run)

    monkeypatch.setattr(Run, "play_round", interrupted)
    handler = signal.getsignal(signal.SIGTERM)
    with pytest.raises(TrainingStopped, match="after 128 episodes"):
        train_policy(PAGES, tmp_path, SHORT)
    assert signal.getsignal(signal.SIGTERM) == handler
    assert [path.name for path in tmp_path.iterdir()] == [CHECKPOINT_FILE]
    assert train_policy(PAGES, tmp_path, replace(SHORT, resume=True)) == trained[1]
    assert (tmp_path / ONNX_FILE).read_bytes() == (trained[0] / ONNX_FILE).read_bytes()


def test_a_crash_while_saving_leaves_the_last_checkpoint(trained, tmp_path, monkeypatch):
    saves = iter([None, None])
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(os, "fsync", lambda _: next(saves))
        train_policy(PAGES, tmp_path, SHORT)
    assert train_policy(PAGES, tmp_path, replace(SHORT, resume=True)) == trained[1]
    assert same_weights(load_file(tmp_path / WEIGHTS_FILE), load_file(trained[0] / WEIGHTS_FILE))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_checkpoint_holds_everything_that_the_algorithm_needs(algorithm, tmp_path):
    hyperparameters = {"batch_size": 32, "dropout": 0.1} | (
        {} if algorithm == "ppo" else {"replay_size": 300}
    )
    settings = PolicySettings(
        algorithm=algorithm, episodes=192, hyperparameters=hyperparameters, curriculum=True
    )
    unbroken = Run(split_by_site(PAGES), settings, Forecast())
    unbroken.play_round()
    unbroken.save(tmp_path / "checkpoint")
    while not unbroken.finished:
        unbroken.play_round()
    resumed = Run(split_by_site(PAGES), settings, Forecast())
    resumed.restore(tmp_path / "checkpoint")
    while not resumed.finished:
        resumed.play_round()
    assert resumed.history == unbroken.history
    assert same_weights(resumed.policy.state_dict(), unbroken.policy.state_dict())


@pytest.mark.parametrize(
    ("pages", "changes", "named"),
    [
        (PAGES[2:], {}, "pages"),
        (PAGES, {"seed": 1}, "seed"),
        (PAGES, {"hyperparameters": {}}, "hyperparameters"),
    ],
)
def test_another_runs_checkpoint_is_refused(trained, pages, changes, named):
    with pytest.raises(OptionError, match=f"made with other {named}"):
        train_policy(pages, trained[0], replace(SHORT, resume=True, **changes))


def test_damaged_and_newer_weights_are_refused_by_name(tmp_path):
    path = tmp_path / WEIGHTS_FILE
    path.write_bytes(b"not tensors")
    with pytest.raises(BundleError, match="not a readable policy"):
        load_policy(path)
    save_file({}, path, {"pagepith": json.dumps({"kind": "policy", "format_version": 2})})
    with pytest.raises(BundleError, match="format_version 2"):
        load_policy(path)


def test_mlflow_records_the_run_in_a_local_store(tmp_path):
    report = train_policy(PAGES, tmp_path, replace(SHORT, mlflow_uri=str(tmp_path / "store")))
    client = import_mlflow().MlflowClient((tmp_path / "store").as_uri())
    (run,) = client.search_runs([client.get_experiment_by_name(EXPERIMENT).experiment_id])
    assert (run.info.status, run.data.params["algorithm"]) == ("FINISHED", "dqn")
    assert run.data.metrics["after"] == report.after
    assert [point.step for point in client.get_metric_history(run.info.run_id, "reward")] == [
        64,
        128,
        192,
        256,
        320,
    ]
    assert PLOT_FILE in [file.path for file in client.list_artifacts(run.info.run_id)]


def settings_from(*arguments):
    parser = ArgumentParser()
    add_policy_arguments(parser)
    return policy_settings(parser.parse_args(map(str, arguments)))


def test_options_become_settings(tmp_path):
    (tmp_path / "mine.json").write_text('{"gamma": 0.5}')
    settings = settings_from(
        "--algorithm", "sac", "--improved", "--resume", "--hyperparams", tmp_path / "mine.json"
    )
    assert settings == PolicySettings(
        algorithm="sac", hyperparameters={"gamma": 0.5}, curriculum=True, shaped_reward=True, resume=True
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "cannot read"),
        ("[]", "JSON object"),
        ('{"gama": 1}', "gama"),
        ('{"gamma": 2}', "gamma: Input should be less than or equal to 1"),
        ('{"learning_rate": NaN}', "learning_rate"),
        ('{"format_version": 2}', "format version 2"),
        ('{"format_version": 1, "algorithm": "ppo"}', "tuned for ppo, not dqn"),
    ],
)
def test_bad_hyperparameters_are_named(tmp_path, text, message):
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(OptionError, match=message):
        settings_from("--hyperparams", tmp_path / "mine.json")


def test_variants_are_trained_on_but_never_judge():
    pages = [replace(page, variants=(replace(page, name="variant"),)) for page in comment_pages(40)]
    split = split_by_site(pages)
    assert sum(task.page.name == "variant" for task in split.training) == len(split.training) / 2
    assert not any(task.page.name == "variant" for task in split.validation)
    assert not {task.page.site for task in split.training} & {task.page.site for task in split.validation}
