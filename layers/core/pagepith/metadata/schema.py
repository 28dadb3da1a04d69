"""The JSON-LD objects that describe the page itself, and not its comments or its subject."""

from collections.abc import Iterator

from pagepith.lazy import regex
from pagepith.metadata.linked_data import Item, LinkedData, one_line
from pagepith.page.head import Head, schema_types

_WORK = regex(
    r"Article|Posting|Report|Recipe|HowTo|Question|Review|(?<!TV)Episode|Course|CreativeWork(?!Se)|Blog$"
)
_SUBJECT = regex(r"Event|Festival|Movie|Book|TV|Album|Game|Software|Product|Person|Organization|JobPosting")
_DAYS_OF_SUBJECT = (
    *("startDate", "endDate", "releaseDate", "birthDate", "deathDate", "foundingDate", "validThrough"),
    "jobStartDate",
)
_MOST_OBJECTS, _MOST_SUBJECTS = 500, 10


class Schema:
    def __init__(self, head: Head) -> None:
        self._data, items = LinkedData(head.json_ld), head.json_ld[:_MOST_OBJECTS]
        inner = [entity for item in items if isinstance(entity := item.get("mainEntity"), dict)]
        typed = [(" ".join(schema_types(item)), item) for item in (*items, *inner)]
        self.works = [item for types, item in typed if _WORK.search(types) and types != "Review"]
        if len(self.works) > 1:
            # A page may describe the stories that it links to as well. Its title names its own.
            titles = one_line(f"{head.title} {head.meta.get('og:title', '')}").lower()
            self.works.sort(key=lambda work: (one_line(work.get("headline")).lower() or "\0") not in titles)
        self.pages = [item for types, item in typed if "Page" in types]
        self.products = [item for types, item in typed if "Product" in types]
        self.sites = [item for types, item in typed if "WebSite" in types]
        self.own = self.works[:3] + self.pages[:2]
        self._reviews = [item for types, item in typed if types == "Review"]
        self._subjects = [item for types, item in typed if _SUBJECT.search(types)]

    def days_of_subjects(self) -> Iterator[str]:
        """As written: when an event is held, a film came out, a person was born, a vacancy closes."""
        holders = self.own + self._reviews[:1]
        named = [
            each
            for item in holders
            for key in ("about", "itemReviewed")
            for each in self._data.objects(item, key)
        ]
        for item in (*named, *self._subjects)[:_MOST_SUBJECTS]:
            own_days = () if any(item is work for work in self.own) else ("datePublished", "dateCreated")
            yield from self._data.texts(item, *_DAYS_OF_SUBJECT, *own_days)

    def texts(self, items: list[Item], key: str, inner_key: str = "name") -> list[str]:
        """The values of `key` in the first of `items` that has any. An object stands for its `inner_key`."""
        for item in items:
            if found := list(filter(None, map(one_line, self._data.scalars(item, key, inner=(inner_key,))))):
                return found
        return []

    def text(self, items: list[Item], key: str, inner_key: str = "name") -> str | None:
        return next(iter(self.texts(items, key, inner_key)), None)
