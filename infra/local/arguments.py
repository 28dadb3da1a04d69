"""What the local stack's commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from infra.templates import ROOT, translate

LOGS = ROOT / ".cache" / "logs"


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument(
        "parameters", nargs="*", type=_parameter, metavar="Name=value", help="stack parameters"
    )
    return parser


def _parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    declared = translate()["Parameters"]
    if not equals or name not in declared:
        raise ArgumentTypeError(f"{text!r} is not Name=value with a name among: {', '.join(declared)}")
    return name, value


def files_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.is_file())
    files = sorted(
        path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )
    if not files:
        sys.exit(f"there are no files in {folder}")
    return files


def fresh_logs(command: str) -> Path:
    for old in (LOGS / command).glob("*.log"):
        old.unlink()
    return LOGS / command
