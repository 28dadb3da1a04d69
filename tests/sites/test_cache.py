from pagepith.sites.cache import CachedProfiles
from pagepith.sites.store import BusyError


class Table:
    def __init__(self):
        self.items, self.calls, self.hot = {}, [], None

    def load(self, site):
        self._call("read", site)
        return self.items.get(site)

    def update(self, site, change):
        self._call("write", site)
        self.items[site] = change(self.items.get(site))

    def _call(self, kind, site):
        self.calls.append(kind)
        if site == self.hot:
            raise BusyError("throttled")


def add(letter):
    return lambda profile: (profile or "") + letter


def test_a_crawl_of_one_site_reads_and_writes_seldom_and_still_learns_from_each_page():
    table, now = Table(), 0.0
    cache = CachedProfiles(table, lambda: now)
    for page in range(12_000):
        now = page / 20
        assert len(cache.load("a") or "") == page
        cache.update("a", add("x"))
    assert table.calls.count("read") == 2 and table.calls.count("write") == 10
    assert len(table.items["a"]) > 10_000


def test_another_process_s_write_is_built_on():
    table, now = Table(), 0.0
    ours, theirs = CachedProfiles(table, lambda: now), CachedProfiles(table, lambda: now)
    ours.update("a", add("1"))
    theirs.update("a", add("2"))
    now = 2.0
    ours.update("a", add("3"))
    assert table.items["a"] == ours.load("a") == "123"


def test_a_hot_site_carries_on_from_the_cache_and_the_others_are_still_stored():
    table = Table()
    table.hot, cache = "a", CachedProfiles(table)
    for site in "ab":
        cache.update(site, add(site))
    assert (cache.load("a"), table.items) == ("a", {"b": "b"})
