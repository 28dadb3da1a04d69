"""The training code as the archive that a job unpacks: this installation's source and requirements."""

import io
import re
import tarfile
from importlib import metadata
from pathlib import Path

import pagepith
import pagepith_build
import pagepith_training
from pagepith_build.package import is_compiled

_REQUIREMENT = re.compile(r"(?P<name>[\w.-]+)(?P<versions>[^;]*)(?:;\s*extra == .(?P<extra>\w+).)?")


def source_archive() -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for package in (pagepith, pagepith_build, pagepith_training):
            archive.add(package.__path__[0], package.__name__, filter=_only_source)
        archive.add(Path(__file__).with_name("start.sh"), "start.sh")
        listed = "".join(f"{line}\n" for line in requirements()).encode()
        entry = tarfile.TarInfo("requirements.txt")
        entry.size = len(listed)
        archive.addfile(entry, io.BytesIO(listed))
    return buffer.getvalue()


def requirements() -> list[str]:
    """Pinned to the versions installed here, where they are. The image brings its own torch."""
    lines = []
    for requirement in metadata.requires("pagepith") or ():
        parts = _REQUIREMENT.fullmatch(requirement)
        if parts and parts["extra"] in (None, "train") and parts["name"] != "torch":
            try:
                lines.append(f"{parts['name']}=={metadata.version(parts['name'])}")
            except metadata.PackageNotFoundError:
                lines.append(parts["name"] + parts["versions"])
    return lines


def _only_source(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    """The job compiles the source itself: what was compiled here may be for another system."""
    return None if is_compiled(entry.name) else entry
