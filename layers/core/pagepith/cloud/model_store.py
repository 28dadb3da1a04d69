"""The model bucket: immutable bundles in `bundles/VERSION/`, and `current.json` naming the one in service."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from botocore.exceptions import ClientError
from pydantic import AwareDatetime, BaseModel, Field

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.documents import Document, now
from pagepith.cloud.errors import ConflictError, FormatError, VersionError
from pagepith.errors import BundleError
from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST, PLAIN_NAME, load_bundle, read_manifest
from pagepith.scoring.fetch import fetch_bundle, listed_files

BUNDLES = "bundles/"
CURRENT = "current.json"
SITE_RULES = "site-rules.toml"
HISTORY = 20


class DamagedCurrentError(FormatError):
    """`current.json` cannot be read."""


class Release(BaseModel):
    model_version: str
    manifest_sha256: str
    """The manifest holds each file's hash, so this pins the whole bundle."""


class Current(Document):
    release: Release | None
    """None puts the bundle that ships in the layer in service."""
    earlier: list[Release] = Field(default_factory=list)
    """Newest first: what a rollback returns to."""
    reason: str
    changed_at: AwareDatetime = Field(default_factory=now)


@dataclass(frozen=True)
class ModelStore:
    bucket: Bucket
    prefix: str = ""

    def current(self) -> tuple[Current, str] | tuple[None, None]:
        """`current.json` and the ETag that a change to it must quote."""
        raw, etag = self.bucket.read(self.prefix + CURRENT)
        if raw is None or etag is None:
            return None, None
        try:
            return Current.parse(raw), etag
        except VersionError as error:
            raise VersionError(f"{self.bucket.address(self.prefix + CURRENT)}: {error}") from None
        except FormatError as error:
            raise DamagedCurrentError(
                f"{self.bucket.address(self.prefix + CURRENT)} is damaged ({error}); "
                "`pagepith models rollback` or `pagepith models promote VERSION` repairs it"
            ) from None

    def last_readable(self) -> tuple[Current | None, str]:
        """The newest version of a damaged `current.json` that can be read, and the damaged one's ETag."""
        key = self.prefix + CURRENT
        etag = self.bucket.read(key)[1] or ""
        for version in reversed(self.bucket.versions(key)):
            with suppress(FormatError, ClientError):
                if found := self.bucket.open(key, VersionId=version):
                    return Current.parse(found["Body"].read()), etag
        return None, etag

    def in_service(self) -> str:
        """With no promoted bundle, the stack is taken to ship the same one as this installation."""
        current = self.current()[0]
        if current and current.release:
            return current.release.model_version
        return str(read_manifest(DEFAULT_BUNDLE)["model_version"])

    def versions(self) -> dict[str, datetime]:
        """Each complete bundle and when it was published, oldest first."""
        found = {
            item["Key"].split("/")[-2]: item["LastModified"]
            for item in self.bucket.objects(self.prefix + BUNDLES)
            if item["Key"].endswith(f"/{MANIFEST}")
        }
        return dict(sorted(found.items(), key=lambda item: item[1]))

    def publish(self, folder: Path) -> Release:
        """Verify and upload a bundle. The manifest goes last, so a partial upload is never listed."""
        load_bundle(folder)
        manifest = (folder / MANIFEST).read_bytes()
        version, files = listed_files(manifest)
        for name in [*files, MANIFEST]:
            key, content = self._key(version, name), (folder / name).read_bytes()
            try:
                self.bucket.replace(key, content, None)
            except ConflictError:
                if self.bucket.read(key)[0] != content:
                    raise BundleError(f"{version} is already published with another {name}") from None
        return _release_of(manifest)

    def release(self, version: str) -> Release:
        release = _release_of(self._file(version, MANIFEST))
        if release.model_version != version:
            raise BundleError(f"the folder of {version} holds the manifest of {release.model_version}")
        return release

    def download(self, release: Release, folder: Path) -> None:
        fetch_bundle(lambda name: self._file(release.model_version, name), folder, release.manifest_sha256)

    def promote(self, release: Release, reason: str, current: Current | None, etag: str | None) -> None:
        """One conditional write: a ConflictError if `current.json` is no longer the one that was read."""
        past = [current.release, *current.earlier] if current else []
        earlier = [other for other in past if other and other != release][:HISTORY]
        self._point(Current(release=release, earlier=earlier, reason=reason), etag)

    def roll_back(self, earlier: list[Release], etag: str) -> None:
        """Put the first of `earlier` in service or, if there is none, the shipped bundle."""
        release = earlier[0] if earlier else None
        self._point(Current(release=release, earlier=earlier[1:], reason="rollback"), etag)

    def _point(self, current: Current, etag: str | None) -> None:
        self.bucket.replace(self.prefix + CURRENT, current.to_bytes(), etag, ContentType="application/json")

    def _file(self, version: str, name: str) -> bytes:
        content = self.bucket.read(self._key(version, name))[0]
        if content is None:
            raise BundleError(f"{self.bucket.address(self._key(version, name))} does not exist")
        return content

    def _key(self, version: str, name: str) -> str:
        if not PLAIN_NAME.fullmatch(version):
            raise BundleError(f"{version!r} is not a model version")
        return f"{self.prefix}{BUNDLES}{version}/{name}"


def _release_of(manifest: bytes) -> Release:
    return Release(
        model_version=listed_files(manifest)[0], manifest_sha256=hashlib.sha256(manifest).hexdigest()
    )
