"""From a corpus to a bundle, with its report, plots and site profiles."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pagepith.errors import OptionError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.report import build_report, format_report
from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST, load_bundle, read_files, read_manifest, spec_of
from pagepith.scoring.features import FEATURE_VERSION
from pagepith.scoring.provenance import site_digest, trained_on, trained_sites
from pagepith_training.bundle import cross_validation
from pagepith_training.bundle.checkpoints import Checkpoints
from pagepith_training.bundle.episodes import score_examples, scored_pages
from pagepith_training.bundle.fine_tuning import fine_tune
from pagepith_training.bundle.fold_models import FoldModels
from pagepith_training.bundle.from_scratch import train_from_scratch
from pagepith_training.bundle.policies import Policies
from pagepith_training.bundle.site_profiles import learn_site_profiles
from pagepith_training.bundle.write import fingerprint, onnx_files, write_bundle
from pagepith_training.data.examples import read_examples
from pagepith_training.data.folds import WHOLE, assign_folds, is_locked
from pagepith_training.data.splices.pages import with_splices
from pagepith_training.data.validation import check_enough
from pagepith_training.recipe import RECIPE
from pagepith_training.rl.served import WEIGHTS_FILE
from pagepith_training.rl.trainer import PLOT_FILE
from pagepith_training.settings import TrainingSettings

REPORT_VERSION = 1
REPORT_FILE, SITE_PROFILES, FOLDS, REJECTED = "report.json", "site-profiles", "folds", "rejected"

_NEEDS = ("format_version", "feature_version", "spec")

FilesByFold = dict[int, dict[str, bytes]]


@dataclass(frozen=True)
class TrainingResult:
    bundle: Path
    """The models folder; or `rejected` inside it, if the bundle that was already there is better."""
    model_version: str
    summary: str


def train_bundle(
    pages: Sequence[CorpusPage],
    models_dir: Path,
    settings: TrainingSettings,
    checkpoint_dir: Path | None = None,
) -> TrainingResult:
    """With `settings.policy.resume`, a run that was stopped in any way carries on from its checkpoints."""
    if models_dir.resolve() == DEFAULT_BUNDLE.resolve():
        raise OptionError("train into a folder of your own, not into the shipped bundle")
    run = _Run(pages, settings, checkpoint_dir or models_dir / "checkpoints")
    with tempfile.TemporaryDirectory() as staging:
        if settings.start_from:
            run.fine_tune(settings.start_from)
        else:
            run.from_scratch(Path(staging))
        return run.publish(models_dir, Path(staging))


class _Run:
    def __init__(self, pages: Sequence[CorpusPage], settings: TrainingSettings, checkpoint_dir: Path) -> None:
        self.lines: list[str] = []
        sites = {page.site for page in pages if page.corpus not in settings.hold_out}
        if len(sites) == 1:
            pages = [replace(page, stands_alone=page.site in sites) for page in pages]
            self.lines.append(
                f"All the pages are from {min(sites)}, so pages are held out instead of sites. "
                "The figures below speak of that site alone."
            )
        self.pages, self.settings = pages, settings
        start = read_manifest(settings.start_from) if settings.start_from else None
        self.identity = {
            "data_fingerprint": fingerprint(pages),
            "seed": settings.policy.seed,
            "hyperparameters": asdict(settings.effort),
            "held_out": settings.hold_out,
            "fine_tuned_from": start and start["model_version"],
        }
        if settings.lock_sites:
            self.identity["locked_sites"] = True
        self.examples = read_examples(
            pages,
            settings.hold_out,
            None if settings.start_from else settings.policy.seed,
            settings.lock_sites,
        )
        check_enough(self.examples, from_scratch=not settings.start_from)
        # Inherited models need what they always did.
        needs = {key: start[key] for key in _NEEDS if key in start} if start else RECIPE.requirements()
        self.checkpoints = Checkpoints(checkpoint_dir, self.identity, needs, settings.policy.resume)
        self.needs = self.checkpoints.needs
        self.sites = [example.source.site for example in self.examples]
        complete = [e.teaches and e.source.text is not None for e in self.examples]
        self.folds = assign_folds(self.sites, complete, settings.effort.folds)
        self.site_digests = self._digests(WHOLE) | set(map(site_digest, sites if len(sites) == 1 else ()))
        self.files: dict[str, bytes] = {}
        self.policies = Policies(self.examples, self.folds, spec_of(self.needs), settings, checkpoint_dir)
        self.metrics: dict[str, Any] = {}
        self.report: dict[str, Any] = {}

    def fine_tune(self, start: Path) -> None:
        bundle = load_bundle(start)
        if seen := sum(trained_on(start, self.sites)):
            self.lines.append(
                f"Warning: {seen} pages are from the starting bundle's training sites, which flatters it."
            )
        features, logits = score_examples(self.examples, bundle)
        seed = self.settings.policy.seed
        tuning = fine_tune(bundle, self.examples, features, logits, self.folds, seed, self.checkpoints)
        self.lines.append(tuning.summary)
        self.files = read_files(start) | onnx_files(tuning.models)
        self.site_digests |= trained_sites(start)
        weights = start / WEIGHTS_FILE if WEIGHTS_FILE in self.files else None
        self.policies.train(scored_pages(self.examples, features, tuning.logits, bundle.spec, seed), weights)
        self._add_policy()

    def from_scratch(self, staging: Path) -> None:
        effort, seed, spec = self.settings.effort, self.settings.policy.seed, spec_of(self.needs)
        if self.needs["feature_version"] > 1:  # a run that the first release began had no splices
            self.examples = with_splices(self.examples, self.folds, seed)
        models = FoldModels(self.examples, self.folds, spec, effort, seed, self.checkpoints)
        train_from_scratch(models, self.policies)
        files = {part: onnx_files(own) for part, own in models.by_part.items()}
        self.files = files.pop(WHOLE)
        self._add_policy()
        self._cross_validate(files, staging)

    def publish(self, models_dir: Path, staging: Path) -> TrainingResult:
        folder = models_dir
        if (best := self._better_bundle_in(models_dir)) is not None:
            folder = models_dir / REJECTED
            self.lines.append(
                f"The bundle already in {models_dir} scored {best:.4f} on the same pages, so it stays."
            )
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.policies.folder_of(WHOLE) / PLOT_FILE, folder)
        # One by one: copying the temporary folder whole would give this one its private mode.
        for path in staging.iterdir():
            if path.is_dir():
                shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
            else:
                shutil.copy(path, folder)
        learn_site_profiles(self.examples, self.policies.pages, folder / SITE_PROFILES)
        version = write_bundle(
            folder, self.files, self.needs, self.site_digests, **self.identity, metrics=self.metrics
        )
        summary = "\n".join([*self.lines, f"Wrote bundle {version} to {folder}"])
        report = {
            **self.report,
            "format_version": REPORT_VERSION,
            "model_version": version,
            "summary": summary,
        }
        (folder / REPORT_FILE).write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
        return TrainingResult(folder, version, summary)

    def _add_policy(self) -> None:
        self.files |= self.policies.files(WHOLE)
        report = self.policies.reports[WHOLE]
        if report.accepted or not self.settings.start_from:
            # An earlier release must refuse the bundle, since it would give this policy another state.
            self.needs = self.needs | {"feature_version": FEATURE_VERSION}
        self.report["policy"] = asdict(report)
        self.metrics["held_out_score"] = report.after if report.accepted else report.before
        self.lines.append(report.summary())

    def _cross_validate(self, files_by_fold: FilesByFold, staging: Path) -> None:
        judged = without_policy = self.checkpoints.folder / FOLDS
        shutil.rmtree(without_policy, ignore_errors=True)
        for fold, files in files_by_fold.items():
            write_bundle(without_policy / str(fold), files, self.needs, self._digests(fold))
            if self.settings.cross_validate:
                judged = staging / FOLDS
                write_bundle(
                    judged / str(fold), files | self.policies.files(fold), self.needs, self._digests(fold)
                )
        pages = [p for p in self.pages if p.labelled and not (self.settings.lock_sites and is_locked(p.site))]
        scores = cross_validation.OutOfFold(judged).scores(pages)
        cross_validation.plot_calibration(scores, staging / "calibration.png")
        self.report |= build_report(scores, worst=50)
        self.metrics["cross_validated_f1"] = cross_validation.headline_figures(scores)
        for share in ("whole", "right"):
            corpora = self.report["corpora"].items()
            self.metrics[f"cross_validated_{share}"] = {
                n: round(own[share], 4) for n, own in corpora if share in own
            }
        policy = "with" if self.settings.cross_validate else "without"
        self.lines += [f"\nOver {len(files_by_fold)} folds split by site, {policy} the policy:\n"]
        self.lines += [format_report(self.report | {"worst": []}), ""]
        if self.settings.cross_validate:
            self.report["ablation"] = cross_validation.ablation(scores, judged, without_policy)
            self.lines += [cross_validation.format_ablation(self.report["ablation"]), ""]

    def _digests(self, without_fold: int) -> set[str]:
        trained = zip(self.sites, self.examples, self.folds, strict=True)
        return {
            site_digest(site)
            for site, example, fold in trained
            if example.weight and example.trains(without_fold, fold)
        }

    def _better_bundle_in(self, folder: Path) -> float | None:
        """The score of an earlier run that was judged on the same held-out pages, if it beats this one."""
        try:
            earlier = json.loads((folder / MANIFEST).read_bytes())
            same_pages = earlier["data_fingerprint"] == self.identity["data_fingerprint"]
            same_pages &= tuple(earlier["held_out"]) == self.settings.hold_out
            score = float(earlier["metrics"]["held_out_score"])
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return score if same_pages and score > self.metrics["held_out_score"] else None
