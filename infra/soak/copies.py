"""Search all that the stack holds for each upload's marker."""

from collections import defaultdict
from collections.abc import Mapping

from infra.local.contents import contents
from infra.local.resolve import Deployment
from infra.soak.traffic import MARKER, History

_OF_A_CORRECTION = (
    "TrainingBucket/corrections/html/",
    "TrainingBucket/corrections/ground-truth/",
    "ResultsBucket/_pagepith/corrections/",
)


def copy_problems(deployment: Deployment, histories: Mapping[str, History]) -> list[str]:
    """A deleted upload is nowhere. Any other is in the places of a correction just if it has one."""
    places = defaultdict(list)
    for place, data in contents(deployment):
        for marker in set(MARKER.findall(data)):
            places[marker.decode()].append(place)
    problems = []
    for key, history in histories.items():
        for upload in history.deleted:
            problems += [f"{key!r}: it was deleted, and has a copy in {p!r}" for p in places[upload.marker]]
        for upload in history.uploads:
            for prefix in _OF_A_CORRECTION:
                is_there = any(place.startswith(prefix) for place in places[upload.marker])
                if upload.correction and not is_there:
                    problems.append(f"{key!r}: its correction is missing from {prefix}")
                elif is_there and not upload.correction:
                    problems.append(f"{key!r}: it has no correction, and has a copy in {prefix}")
    return problems
