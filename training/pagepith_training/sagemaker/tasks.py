"""Training and tuning on a container's folders."""

import json
import logging
import os
import shutil
from pathlib import Path

import torch

from pagepith.errors import PagepithError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.files import write_atomically
from pagepith.scoring.bundle import MANIFEST, read_manifest
from pagepith_training.bundle.episodes import load_episode_pages
from pagepith_training.bundle.run import train_bundle
from pagepith_training.bundle.write import fingerprint
from pagepith_training.recipe import RECIPE
from pagepith_training.rl.algorithms import make_config
from pagepith_training.rl.arguments import best_hyperparameters_file
from pagepith_training.rl.split import split_by_site
from pagepith_training.rl.trainer import TrainingStopped
from pagepith_training.rl.tuning import tune
from pagepith_training.sagemaker.channels import training_pages
from pagepith_training.sagemaker.hyperparameters import Hyperparameters
from pagepith_training.settings import QUICK, PolicySettings, TrainingSettings

BEGUN_VERSION = 1

log = logging.getLogger(__name__)


def run_task(root: Path, given: Hyperparameters) -> bool:
    """Whether it finished. If not, it was stopped, and a later run carries on from its checkpoints."""
    make_config(given.algorithm, given.policy)
    log.info("training on %s", usable_device(needs_gpu=bool(os.environ.get("PAGEPITH_NEEDS_GPU"))))
    checkpoints, output = root / "checkpoints", root / "model"
    pages, resume = pages_of_this_job(
        training_pages(root / "input/data", given.model_label_weight), checkpoints
    )
    log.info(
        "%s on %d pages, %d of them model-labelled",
        given.task,
        len(pages),
        sum(p.corpus == "model-labelled" for p in pages),
    )
    policy = PolicySettings(
        algorithm=given.algorithm,
        episodes=given.episodes,
        hyperparameters=given.policy,
        curriculum=given.improved,
        shaped_reward=given.improved,
        seed=given.seed,
        resume=resume,
    )
    try:
        (_train if given.task == "train" else _tune)(pages, policy, given, checkpoints / "run", output)
    except TrainingStopped:
        return False
    return True


def usable_device(needs_gpu: bool) -> str:
    """A GPU can be listed and still not run this build of torch, so a small operation is run on it."""
    try:
        if needs_gpu or torch.cuda.is_available():
            torch.ones(2, device="cuda").sum().item()
            return torch.cuda.get_device_name()
    except (RuntimeError, AssertionError) as error:
        raise PagepithError(
            f"torch {torch.__version__} finds no usable GPU on this GPU instance ({error}): "
            "choose another TrainingImage, or a CPU instance"
        ) from error
    return "the CPU"


def pages_of_this_job(pages: list[CorpusPage], checkpoints: Path) -> tuple[list[CorpusPage], bool]:
    """The pages, and whether the checkpoints fit them.

    SageMaker copies the channels again after an interruption. Pages that came meanwhile wait for the next
    job; if one that this job began with has changed, the job starts again.
    """
    path = checkpoints / "begun.json"
    if path.exists() and (begun := json.loads(path.read_bytes()))["format_version"] == BEGUN_VERSION:
        names = set(begun["pages"])
        same = [page for page in pages if f"{page.corpus}/{page.name}" in names]
        if fingerprint(same) == begun["fingerprint"]:
            return same, True
    shutil.rmtree(checkpoints / "run", ignore_errors=True)
    checkpoints.mkdir(exist_ok=True)
    listed = [f"{page.corpus}/{page.name}" for page in pages]
    begun = {"format_version": BEGUN_VERSION, "fingerprint": fingerprint(pages), "pages": listed}
    write_atomically(path, json.dumps(begun).encode())
    return pages, False


def _train(
    pages: list[CorpusPage], policy: PolicySettings, given: Hyperparameters, checkpoints: Path, output: Path
) -> None:
    settings = TrainingSettings(policy=policy, effort=QUICK if given.effort == "quick" else RECIPE.effort)
    log.info("%s", train_bundle(pages, output, settings, checkpoints).summary)
    # The gate unpacks only `bundle`.
    for folder, names in (
        ("bundle", [*read_manifest(output)["files"], MANIFEST]),
        ("plots", [plot.name for plot in output.glob("*.png")]),
    ):
        (output / folder).mkdir()
        for name in names:
            (output / name).rename(output / folder / name)


def _tune(
    pages: list[CorpusPage], policy: PolicySettings, given: Hyperparameters, checkpoints: Path, output: Path
) -> None:
    split = split_by_site(load_episode_pages(pages))
    log.info("%s", tune(split, policy, given.trials, False, checkpoints))
    shutil.copy(checkpoints / best_hyperparameters_file(policy.algorithm), output)
