"""Playing an exported policy on a scored page."""

from pagepith.arrays import Mask
from pagepith.errors import BundleError
from pagepith.policy.actions import ACTION_NAMES
from pagepith.policy.episode import Episode
from pagepith.policy.state import STATE_VERSION
from pagepith.scoring.bundle import Bundle
from pagepith.select.scored import ScoredPage
from pagepith.select.selection import Step
from pagepith.select.site_evidence import SiteEvidence

IDLE = "idle"
"""The ONNX property of a policy that training did not accept. It would never edit, so it is not run."""


def policy_version(bundle: Bundle) -> int | None:
    """That of the state which its policy reads. None if it has no policy to run."""
    properties = bundle.properties("policy") if "policy" in bundle else {IDLE: "true"}
    if IDLE in properties:
        return None
    if (version := properties.get("state_version", "1")) not in ("1", str(STATE_VERSION)):
        raise BundleError(f"the policy of bundle {bundle.version} has the unknown state version {version!r}")
    return int(version)


def refine(
    scored: ScoredPage, bundle: Bundle, site: SiteEvidence | None = None
) -> tuple[Mask, tuple[Step, ...]]:
    """The selection after the policy's edits, and the steps that it took."""
    if policy_version(bundle) == 1:
        from pagepith.policy.version_1 import serve

        return serve.refine(scored, bundle, site)
    episode = Episode(scored, site)
    steps = []
    while not episode.done:
        actions, parameters = bundle.outputs(
            "policy", {"state": episode.state()[None], "legal": episode.legal[None]}
        )
        episode.step(int(actions[0]), parameters[0])
        steps.append(Step(ACTION_NAMES[actions[0]], *episode.span))
    return episode.keep, tuple(steps)
