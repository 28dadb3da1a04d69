"""The `pagepith` command. Only the module of the command that was asked for is imported."""

import io
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple, NoReturn

from pagepith import __version__
from pagepith.errors import InputError, OptionError, PagepithError

FAILED, USAGE, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 3, 130, 141


class Command(NamedTuple):
    module: str
    summary: str
    extra: str | None = None


COMMANDS = {
    "extract": Command("pagepith.cli.extract", "print the main content of one page"),
    "extract-batch": Command("pagepith.cli.extract_batch", "extract folders and archives on all cores"),
    "crawl": Command("pagepith.cli.crawl", "extract a site's pages, and keep them up to date", "crawl"),
    "changes": Command("pagepith.cli.changes", "print what an index must change since a run"),
    "mcp": Command("pagepith.cli.mcp", "let an assistant read pages, over the Model Context Protocol", "mcp"),
    "chunk": Command("pagepith.cli.chunk", "cut stored records into chunks"),
    "explain": Command("pagepith.cli.explain", "write an HTML report of what was kept, and why"),
    "correct": Command("pagepith.cli.correct", "put one page right, and its site with it"),
    "corrections": Command("pagepith.cli.corrections", "list, undo or export corrections"),
    "review": Command("pagepith.cli.review", "correct a folder's pages in the browser", "review"),
    "evaluate": Command("pagepith_training.commands.evaluate", "score a model on labelled pages", "train"),
    "train": Command("pagepith_training.commands.train", "train or fine-tune a model bundle", "train"),
    "tune": Command("pagepith_training.commands.tune", "search for a policy's hyperparameters", "train"),
    "compare": Command("pagepith_training.commands.compare", "compare the learning algorithms", "train"),
    "download-model": Command("pagepith.cli.download_model", "fetch and verify a model bundle", "aws"),
    "models": Command("pagepith.cli.models", "list, publish, promote or roll back a stack's models", "aws"),
    "rules": Command("pagepith.cli.rules", "give a stack its rules for sites, or show them", "aws"),
    "backfill": Command("pagepith.cli.backfill", "send existing S3 objects through a stack", "aws"),
    "results": Command("pagepith.cli.results", "list a stack's results, or some of them", "aws"),
    "export": Command("pagepith.cli.export", "write a stack's results as Parquet or chunks", "aws"),
    "delete": Command("pagepith.cli.delete", "delete pages with all that came from them", "aws"),
    "status": Command("pagepith.cli.status", "show a stack's queue depths and failures", "aws"),
    "redrive": Command("pagepith.cli.redrive", "retry a stack's dead letters", "aws"),
    "data": Command("pagepith.cli.data", "upload a training corpus to a stack", "aws"),
    "sagemaker": Command("pagepith_training.commands.sagemaker", "start a SageMaker job", "sagemaker"),
}

_EXTRAS = {
    "mlflow": "mlflow",
    "pyarrow": "parquet",
    "httpx": "fetch",
    "httpcore": "fetch",
    "datasketch": "duplicates",
    "boto3": "aws",
    "botocore": "aws",
    "playwright": "render",
    "urllib3": "llm",
}

_EPILOG = f"""\
Run `pagepith COMMAND --help` for a command's options.

settings (each also read with the prefix ARTICLE_EXTRACTOR_):
  PAGEPITH_MODEL_PATH, PAGEPITH_SITE_PROFILES, PAGEPITH_SITE_RULES,
  PAGEPITH_OUTPUT_DIR, PAGEPITH_DATA_DIR

exit status:
  0 done, {FAILED} failed, {USAGE} wrong usage, {BAD_INPUT} unreadable page, {INTERRUPTED} interrupted"""


class _OneLineParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USAGE, f"{self.prog}: {message} (see `{self.prog} --help`)\n")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    name = next((argument for argument in arguments if not argument.startswith("-")), "")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(name, arguments)
        sys.stdout.flush()
        return status
    except OptionError as error:
        return _fail(str(error), USAGE)
    except InputError as error:
        return _fail(f"{error} [{error.code}]", BAD_INPUT)
    except PagepithError as error:
        return _fail(str(error), FAILED)
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        own = COMMANDS[name].extra if name in COMMANDS else None
        extra = _EXTRAS.get(package) or own
        # These commands' extras include that one.
        if (own, extra) in (("crawl", "fetch"), ("mcp", "fetch"), ("sagemaker", "aws")):
            extra = own
        wanted = f"'pagepith[{extra}]'" if extra else package
        return _fail(f"`{name}` needs {error.name}, which is not installed: pip install {wanted}", FAILED)
    except BrokenPipeError:
        # The reader closed the pipe, as `head` does.
        _drop_output()
        return BROKEN_PIPE
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), FAILED)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)


def _run(name: str, arguments: list[str]) -> int:
    parser = _OneLineParser(
        prog="pagepith",
        description="The main content of any web page, with an honest estimate of how good it is.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pagepith {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for listed, command in COMMANDS.items():
        description = f"{command.summary[0].upper()}{command.summary[1:]}."
        subparser = commands.add_parser(listed, help=command.summary, description=description)
        if listed == name:
            module = import_module(command.module)
            module.configure(subparser)
    if not arguments:
        parser.print_help(sys.stderr)
        return USAGE
    parsed = parser.parse_args(arguments)
    return int(module.run(parsed))


def _drop_output() -> None:
    """Without this, Python fails again while flushing at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    print(f"pagepith: {' '.join(message.split())}", file=sys.stderr)
    return status
