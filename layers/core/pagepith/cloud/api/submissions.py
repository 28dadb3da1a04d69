"""A page and its options, from any of the ways in which POST /extract takes them."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from email.parser import BytesParser
from email.policy import HTTP
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from pagepith.cloud.api import schemas
from pagepith.cloud.api.formats import markup_in
from pagepith.cloud.api.http import BadRequestError, Request, from_parameters
from pagepith.cloud.documents import describe
from pagepith.cloud.extraction.records import Submission
from pagepith.options import Options
from pagepith.source.markup import storable_url

OPTION_NAMES = tuple(option.name for option in fields(Options))
_PAGE_FIELDS = ("file", "html", "page")
_OPTIONS = TypeAdapter(Options)


class Submitted(NamedTuple):
    html: bytes
    content_type: str
    asked: Submission
    output: schemas.Output
    ignored: list[str]


def read_submission(request: Request, max_bytes: int) -> Submitted:
    html, content_type = request.content(max_bytes), request.headers.get("content-type", "")
    parameters, asked = dict(request.parameters), Submission()
    if request.media_type == "multipart/form-data":
        html, content_type, more = _form(html, content_type)
        parameters |= more
    elif request.media_type == "application/json" or (request.is_packed and _is_json_object(html)):
        sent = request.parse(schemas.ExtractRequest, max_bytes)
        html, content_type = sent.html.encode(), schemas.UTF8_HTML
        asked = Submission(url=sent.url, options=sent.options)
        parameters |= sent.model_dump(include=set(schemas.Output.model_fields), exclude_unset=True)
    url = asked.url or storable_url(parameters.get("url"))
    output, options = from_parameters(schemas.Output, parameters), _with_parameters(asked.options, parameters)
    asked = Submission(url=url, options=options, format=markup_in(output.format))
    ignored = sorted(parameters.keys() - {"url", "redirect", *OPTION_NAMES, *schemas.Output.model_fields})
    return Submitted(html, _charset_only(content_type), asked, output, ignored)


def _is_json_object(data: bytes) -> bool:
    try:
        return data.lstrip().startswith(b"{") and isinstance(json.loads(data), dict)
    except (ValueError, RecursionError):
        return False


def _form(body: bytes, content_type: str) -> tuple[bytes, str, dict[str, str]]:
    """The form's one file with its type, and its other fields."""
    form = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    pages, others = [], dict[str, str]()
    for part in form.iter_parts():
        name, data = str(part.get_param("name", "", "content-disposition")), part.get_payload(decode=True)
        data = data if isinstance(data, bytes) else b""
        if part.get_filename() is not None or name in _PAGE_FIELDS:
            pages.append((data, part.get("content-type", "")))
        else:
            # API Gateway joins a repeated query parameter in the same way.
            others[name] = ",".join(filter(None, (others.get(name), data.decode(errors="replace"))))
    if form.defects or len(pages) != 1:
        raise BadRequestError("a form must be whole, and hold one file: the page")
    return *pages[0], others


def _with_parameters(options: Options, parameters: Mapping[str, str]) -> Options:
    """An option in a JSON body wins. A name with no value switches its option on."""
    given: dict[str, object] = {}
    for name in parameters.keys() & OPTION_NAMES:
        value, default = parameters[name], getattr(Options, name)
        if getattr(options, name) == default and (value or isinstance(default, bool)):
            given[name] = [value] if isinstance(default, tuple) else value or True
    try:
        parsed = _OPTIONS.validate_python(given)
    except ValidationError as error:
        raise BadRequestError(describe(error)) from None
    return replace(options, **{name: getattr(parsed, name) for name in given})


def _charset_only(content_type: str) -> str:
    """A raw body's media type is often wrong (curl sends a form's), so only its charset is kept."""
    charset = re.search(r"""charset=["']?([A-Za-z0-9_.:-]{1,40})""", content_type, re.IGNORECASE)
    return f"text/html; charset={charset[1]}" if charset else "text/html"
