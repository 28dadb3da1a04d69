"""Reads the page at an address, within what the person who started the server has allowed."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pagepith.errors import InputError, PrivateAddressError
from pagepith.web.download import Download, download
from pagepith.web.fetch import check_status
from pagepith.web.urls import check_address

_TEXT_TYPES = {".md": "text/markdown", ".markdown": "text/markdown", ".txt": "text/plain"}


class RefusedError(InputError):
    code = "not_allowed"


@dataclass(frozen=True)
class Access:
    timeout: float
    max_bytes: int
    allows_private: bool = False
    folders: tuple[Path, ...] = ()
    """Those whose files may be read, with links resolved."""

    def read(self, address: str) -> Download:
        if address.lower().startswith("file:") or Path(address).is_absolute():
            return self._read_file(address)
        check_address(address)
        try:
            page = download(address, self.timeout, self.max_bytes, self.allows_private)
        except PrivateAddressError as error:
            if self.allows_private:
                raise
            raise PrivateAddressError(
                "that leads to a private address, and the server has no --allow-private"
            ) from error
        check_status(page.url, page.status)
        return page

    def _read_file(self, address: str) -> Download:
        """A refusal is the same whether the file exists or not."""
        refusal = RefusedError("that file is in no folder that the server was given with --allow-files")
        if address.lower().startswith("file:"):
            parts = urlsplit(address)
            if parts.netloc not in ("", "localhost"):
                raise refusal
            address = url2pathname(parts.path)
        if not self.folders or "\0" in address:
            raise refusal
        path = Path(os.path.realpath(address))
        if not any(map(path.is_relative_to, self.folders)):
            raise refusal
        try:
            if not path.is_file():
                raise InputError(f"{address} is no file")
            with path.open("rb") as file:
                return Download(
                    path.as_uri(), file.read(self.max_bytes + 1), _TEXT_TYPES.get(path.suffix.lower()), None
                )
        except OSError as error:
            raise InputError(f"cannot read {address}: {error.strerror}") from error
