from concurrent.futures import ThreadPoolExecutor

import pytest

from pagepith.cloud.aws.profiles import DynamoProfileStore
from pagepith.sites.store import StoreError
from tests.cloud.harness import ALL_FINAL, ARTICLE, calls, denied


@pytest.fixture
def aws(deploy):
    return deploy({**ALL_FINAL, "SiteMemory": "true"})


@pytest.fixture
def store(aws):
    return DynamoProfileStore(aws.local.deployment.named("ProfilesTable").name)


def test_concurrent_writers_lose_no_update(store):
    def add(letter):
        store.update("a.example", lambda profile: (profile or "") + letter)

    assert store.load("a.example") is None
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(add, "abcdefghi"))
    assert sorted(store.load("a.example")) == list("abcdefghi")


def test_an_unreachable_table_is_left_alone_for_a_while(aws, store):
    aws.once_before(calls("DynamoDB"), denied)
    for message in ("cannot reach", "a moment ago"):
        with pytest.raises(StoreError, match=message):
            store.load("a.example")


def test_the_stack_remembers_a_site(aws, store):
    aws.pages.put("a", ARTICLE)
    aws.drain()
    assert store.load("crumb.example")


def test_extraction_carries_on_without_site_memory_and_says_so(aws, capsys):
    aws.deny(calls("DynamoDB"))
    aws.pages.put("a", ARTICLE)
    aws.drain()
    assert "Warm the water" in aws.markdown("a")
    assert StoreError.code in aws.record("a").result.warnings
    assert '"Degraded":[1.0]' in capsys.readouterr().out
