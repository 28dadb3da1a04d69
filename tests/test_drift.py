"""What `make drift` counts as a difference."""

from benchmarks.drift import differences, group_of


def snapshot(**record):
    return {"metadata": {"page_type": "forum", "quality_score": 0.9, "posts": [{"text": "a"}]} | record}


def test_added_fields_and_a_float_s_last_digits_are_no_difference():
    newer = snapshot(quality_score=0.901, posts=[{"text": "a", "votes": 1}], reading_time=2)
    assert differences("metadata", snapshot(), newer) == []


def test_a_changed_or_lost_value_is_a_difference():
    for posts in ([{"text": "b"}], [{}], []):
        assert len(differences("metadata", snapshot(), snapshot(posts=posts))) == 1


def test_threads_are_counted_apart():
    olds = snapshot(), snapshot(page_type="article"), {"error": "not_html"}
    assert list(map(group_of, olds)) == ["threads", "other pages", "other pages"]
