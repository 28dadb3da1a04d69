"""The arguments that the extracting commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from pagepith.batch.sidecars import Sidecar, sidecar_beside
from pagepith.chunks.model import DEFAULT_CHUNK_SIZE, Cutting
from pagepith.errors import OptionError
from pagepith.extractor import Extractor
from pagepith.llm.language_model import LanguageModel
from pagepith.llm.selector import ANSWER_TOKENS, PAGE_TOKENS
from pagepith.options import DEFAULT_MAX_BYTES, PAGE_TYPES, Options
from pagepith.result import Result, with_status
from pagepith.settings import path_setting


def add_page_arguments(parser: ArgumentParser) -> None:
    page = parser.add_mutually_exclusive_group()
    page.add_argument("file", nargs="?", help="HTML, MHTML or a web archive (default, or -: standard input)")
    page.add_argument("--html-file", metavar="FILE", help="the same, as an option")
    parser.add_argument(
        "--url", help="the page's address, for its links, site and type (default: from NAME.json)"
    )
    parser.add_argument("--content-type", metavar="TYPE", help="the HTTP Content-Type, for its charset")


def add_extraction_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to keep")
    add = group.add_argument
    add("--only", metavar="CSS", action="append", default=[], help="keep nothing else (may be repeated)")
    add("--include", metavar="CSS", action="append", default=[], help="always keep this (may be repeated)")
    add("--exclude", metavar="CSS", action="append", default=[], help="never keep this (may be repeated)")
    add("--comments", action="store_true", help="keep readers' comments too")
    add("--page-type", choices=PAGE_TYPES, metavar="TYPE", help=f"force one of {', '.join(PAGE_TYPES)}")
    add(
        "--recall",
        type=float,
        default=Options.recall,
        metavar="0..1",
        help="higher keeps more (default: 0.5)",
    )
    add("--fallback", action="store_true", help="redo doubtful pages with the heavier local models")
    add(
        "--site-memory",
        action="store_true",
        help="remember each page in --site-profiles, and use that on its site's later pages",
    )
    add_extractor_arguments(parser)
    add = parser.add_argument_group("a language model for pages that stay doubtful").add_argument
    add(
        "--llm-url",
        metavar="URL",
        help="an OpenAI-compatible server; its key is read from PAGEPITH_LLM_API_KEY",
    )
    add("--llm-model", metavar="NAME", help="the model's name there")
    for name, default in (("page", PAGE_TOKENS), ("answer", ANSWER_TOKENS)):
        told = f"the most for one {name} (default: {default})"
        add(f"--llm-{name}-tokens", type=positive_number, default=default, metavar="N", help=told)


def add_extractor_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the extractor").add_argument
    add(
        "--model",
        type=Path,
        metavar="DIR",
        default=path_setting("MODEL_PATH"),
        help="a model bundle (default: PAGEPITH_MODEL_PATH, or the shipped one)",
    )
    add(
        "--site-profiles",
        type=Path,
        metavar="DIR",
        default=path_setting("SITE_PROFILES"),
        help="the folder of corrections and site memory (default: PAGEPITH_SITE_PROFILES, or none)",
    )
    add(
        "--site-rules",
        type=Path,
        metavar="FILE",
        default=path_setting("SITE_RULES"),
        help="a TOML file of rules for sites (default: PAGEPITH_SITE_RULES, or none)",
    )
    add(
        "--max-bytes",
        type=positive_number,
        metavar="N",
        default=DEFAULT_MAX_BYTES,
        help="refuse larger pages, also once decompressed (default: 20 MiB)",
    )


def add_rendering_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("Markdown and HTML").add_argument
    add("--no-links", dest="links", action="store_false", help="write links as their text")
    add("--no-images", dest="images", action="store_false", help="leave images out")
    add("--no-headline", dest="headline", action="store_false", help="do not begin with the title")
    add("--front-matter", action="store_true", help="begin the Markdown with the metadata as YAML")


def add_chunk_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("chunks").add_argument
    add(
        "--chunk-size",
        type=positive_number,
        metavar="N",
        default=DEFAULT_CHUNK_SIZE,
        help="the most characters in a chunk (default: %(default)s)",
    )
    add(
        "--chunk-overlap",
        type=int,
        metavar="N",
        default=0,
        help="repeat up to N characters of the one before",
    )


def cutting_from(args: Namespace) -> Cutting:
    return Cutting(args.chunk_size, overlap=args.chunk_overlap)


def positive_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def options_from(args: Namespace) -> Options:
    """Each option that the command has an argument for."""
    return Options(
        **{name: value for name, value in vars(args).items() if name in Options.__dataclass_fields__}
    )


def is_address(name: str | None) -> bool:
    return name is not None and name.lower().startswith(("http://", "https://"))


def page_path(args: Namespace) -> Path | None:
    """None for standard input."""
    name = args.file or args.html_file
    if name is None and sys.stdin.isatty():
        raise OptionError("name an HTML file, or pipe one in")
    if is_address(name):
        raise OptionError("this command fetches nothing: save the page, and give its address with --url")
    if name and Path(name).is_dir():
        raise OptionError(f"{name} is a folder: `pagepith extract-batch` reads those")
    return None if name in (None, "-") else Path(name)


def extractor_from(args: Namespace) -> Extractor:
    options, language_model = options_from(args), language_model_from(args)
    site_memory = getattr(args, "site_memory", False)
    return Extractor(args.model, options, args.site_profiles, args.site_rules, language_model, site_memory)


def language_model_from(args: Namespace) -> LanguageModel | None:
    if not (getattr(args, "llm_url", None) or getattr(args, "llm_model", None)):
        return None
    return LanguageModel(args.llm_url, args.llm_model, None, args.llm_page_tokens, args.llm_answer_tokens)


def read_html(args: Namespace) -> bytes:
    if path := page_path(args):
        with path.open("rb") as file:
            return file.read(args.max_bytes + 1)
    return sys.stdin.buffer.read(args.max_bytes + 1)


def page_address(args: Namespace) -> Sidecar:
    """`--url`, or else what the page's sidecar file says."""
    path = page_path(args)
    return sidecar_beside(path) if path and not args.url else Sidecar(args.url)


def extract_page(args: Namespace) -> Result:
    html, (url, warnings) = read_html(args), page_address(args)
    result = extractor_from(args).extract(html, url, content_type=args.content_type)
    return with_status(result, None, warnings)


def for_terminal(text: str) -> str:
    """A page's name or address may hold line breaks or terminal escapes."""
    return text if text.isprintable() else ascii(text)


def write_output(text: str, path: Path | None) -> None:
    """Always UTF-8, whatever the locale. None and `-` are standard output."""
    data = f"{text}\n".encode() if text else b""
    if path is None or str(path) == "-":
        sys.stdout.buffer.write(data)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
