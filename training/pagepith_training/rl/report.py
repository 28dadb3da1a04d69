"""What a run of training achieved."""

from dataclasses import dataclass
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class PolicyReport:
    format_version: int = FORMAT_VERSION
    algorithm: str
    hyperparameters: dict[str, Any]
    seed: int
    device: str
    episodes: int
    steps: int
    updates: int
    training_pages: int
    validation_pages: int
    started_from: str
    measure: str
    without_policy: float
    before: float
    after: float
    """Means over the held-out pages: as scored, with the starting policy, and with the new one."""
    standard_error: float
    """Of `after - before`."""
    accepted: bool
    """Whether it gained more than that. If not, the files written hold the starting policy."""

    def summary(self) -> str:
        figures = (
            f"{self.algorithm}: {self.measure} on {self.validation_pages} held-out pages "
            f"went from {self.before:.4f} to {self.after:.4f} "
            f"({self.after - self.before:+.4f}, standard error {self.standard_error:.4f})."
        )
        verdict = "made things worse" if self.after < self.before else "gained no more than chance would"
        return figures if self.accepted else f"{figures} The run {verdict}, so its policy was not kept."
