"""`pagepith download-model`"""

import hashlib
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import HTTPRedirectHandler, Request, build_opener

from pagepith.cli.models import print_versions
from pagepith.errors import BundleError, OptionError
from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST
from pagepith.scoring.fetch import fetch_bundle, listed_files

MAX_FILE_BYTES = 256 * 1024 * 1024
TIMEOUT_SECONDS = 30

Reader = Callable[[str], bytes]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        default=str(DEFAULT_BUNDLE),
        help="s3://MODEL-BUCKET, the https:// address of a bundle's folder, a bundle's folder, "
        "or a folder of bundles (default: the shipped bundle)",
    )
    parser.add_argument("--list", action="store_true", help="show what the source offers")
    parser.add_argument("--output", type=Path, metavar="DIR", help="a new or empty folder for the bundle")
    parser.add_argument("--model-version", help="which bundle (default: the one in service, or the only one)")
    parser.add_argument(
        "--sha256", help="the hash that manifest.json must have; it holds the other files' hashes"
    )


def run(args: Namespace) -> int:
    if not args.list and args.output is None:
        raise OptionError("give --output DIR, or --list")
    if args.source.startswith("s3://"):
        _from_bucket(args)
        return 0
    offered = _offered(args.source)
    if args.list:
        for name, read in offered.items():
            print(f"{name}  sha256 {hashlib.sha256(read(MANIFEST)).hexdigest()}")
        return 0
    version = args.model_version or (next(iter(offered)) if len(offered) == 1 else "")
    if version not in offered:
        raise BundleError(f"give --model-version as one of: {', '.join(offered)}")
    print(f"verified {fetch_bundle(offered[version], args.output, args.sha256)} in {args.output}")
    return 0


def _from_bucket(args: Namespace) -> None:
    from pagepith.cloud.aws.buckets import Bucket, split_address
    from pagepith.cloud.aws.clients import aws_errors
    from pagepith.cloud.model_store import ModelStore

    bucket, prefix = split_address(args.source)
    store = ModelStore(Bucket(bucket), f"{prefix.rstrip('/')}/" if prefix else "")
    with aws_errors(f"read {args.source}"):
        if args.list:
            return print_versions(store)
        current = None if args.model_version else store.current()[0]
        release = current.release if current else args.model_version and store.release(args.model_version)
        if not release:
            raise BundleError(f"{args.source} has no bundle in service: choose one with --model-version")
        release.manifest_sha256 = args.sha256 or release.manifest_sha256
        store.download(release, args.output)
    print(f"verified {release.model_version} in {args.output}")


def _offered(source: str) -> dict[str, Reader]:
    if "://" in source:
        base = source.removesuffix(MANIFEST).rstrip("/")
        readers: list[Reader] = [lambda name: _download(f"{base}/{name}")]
    else:
        root = Path(source)
        manifests = [root / MANIFEST] if (root / MANIFEST).exists() else sorted(root.glob(f"*/{MANIFEST}"))
        readers = [_folder_reader(manifest.parent) for manifest in manifests]
    if not readers:
        raise BundleError(f"there is no bundle in {source}")
    return {listed_files(read(MANIFEST))[0]: read for read in readers}


def _folder_reader(folder: Path) -> Reader:
    return lambda name: (folder / name).read_bytes()


def _require_https(address: str) -> None:
    if not address.startswith("https://"):
        raise BundleError(f"{address} is not an https:// address")


class _HttpsRedirects(HTTPRedirectHandler):
    def redirect_request(
        self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str
    ) -> Request | None:
        _require_https(newurl)
        return super().redirect_request(req, fp, code, msg, headers, newurl)


def _download(address: str) -> bytes:
    _require_https(address)
    try:
        with build_opener(_HttpsRedirects).open(address, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MAX_FILE_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise BundleError(f"cannot download {address}: {error}") from error
    if len(content) > MAX_FILE_BYTES:
        raise BundleError(f"{address} is larger than {MAX_FILE_BYTES:,} bytes")
    return content
