from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagepith.policy.actions import (
    ACTIONS,
    ADD,
    CANDIDATE_NAMES,
    DROP,
    MAX_STEPS,
    NEXT,
    PARAMETER_NAMES,
    PARENT,
    PREVIOUS,
    STOP,
)
from pagepith.policy.episode import Episode
from pagepith.policy.state import CONTEXT_COLUMNS, CONTEXT_SIZE, SLOT_COLUMNS, SLOTS, STATE_SIZE
from pagepith.select.site_evidence import SiteEvidence
from tests.rl.tasks import make_page

NEUTRAL = np.zeros(6, np.float32)
MENU, STORY, TAIL = [(3, 0.1, False, {})] * 2, [(100, 0.9, True, {})] * 3, [(10, 0.6, False, {})] * 2


def play(episode, *actions, **parameters):
    values = np.array([parameters.get(name, 0) for name in PARAMETER_NAMES], np.float32)
    for action in actions:
        episode.step(action, values)
    return episode.keep.astype(int).tolist()


@pytest.fixture
def episode():
    return Episode(make_page([MENU, STORY, TAIL]).scored)


def test_the_sizes_are_those_of_the_design():
    assert (STATE_SIZE, ACTIONS, len(PARAMETER_NAMES), MAX_STEPS) == (300, 16, 6, 50)


def test_stopping_at_once_keeps_the_scorers_selection(episode):
    assert play(episode, STOP) == [0, 0, 1, 1, 1, 1, 1]
    assert episode.done


def test_the_state_holds_the_scorers_expected_f1(episode):
    assert episode.state()[CONTEXT_COLUMNS.index("expected_f")] == pytest.approx(2 * 282 / (320 + 282.6))


def test_the_focus_starts_on_the_content_and_walks_the_tree(episode):
    assert episode.focus == (2, 5)
    for action, region in ((PREVIOUS, (0, 2)), (NEXT, (5, 7)), (PARENT, (0, 7))):
        fork = episode.fork()
        play(fork, action)
        assert fork.focus == region
    assert not fork.legal[[PARENT, PREVIOUS, NEXT]].any()


def test_edits_move_the_focus_blocks_and_leave_other_forks_alone(episode):
    before = episode.state()
    assert play(episode.fork(), NEXT, DROP) == [0, 0, 1, 1, 1, 0, 0]
    assert play(episode.fork(), PREVIOUS, ADD) == [1] * 7
    assert play(episode) == [0, 0, 1, 1, 1, 1, 1]
    assert (episode.state() == before).all()


def test_an_edit_is_not_undone(episode):
    assert play(episode, NEXT, DROP, ADD) == [0, 0, 1, 1, 1, 0, 0]


def test_a_page_is_never_emptied(episode):
    assert play(episode, PARENT, DROP) == [0, 0, 1, 1, 1, 1, 1]


def test_an_episode_ends_after_fifty_steps(episode):
    play(episode, *[ADD] * (MAX_STEPS - 1))
    assert not episode.done
    play(episode, ADD)
    assert episode.done


@pytest.mark.parametrize(
    ("parameter", "marked"),
    [
        ("link_density", (5, 0.1, False, {"link_share": 1})),
        ("headings", (5, 0.1, False, {"heading": 1})),
        ("baseline", (5, 0.1, False, {"baseline": 1})),
        ("block_length", (150, 0.1, False, {})),
    ],
)
def test_each_trait_parameter_filters_by_its_trait(parameter, marked):
    page = make_page([[(1, 0.1, False, {}), marked], STORY]).scored
    assert play(Episode(page), PREVIOUS, ADD, **{parameter: 1})[:2] == [0, 1]
    assert play(Episode(page), PREVIOUS, ADD, **{parameter: -1})[:2] == [1, 0]


def test_the_bias_spares_sure_blocks_and_gap_filling_takes_lone_ones():
    page = make_page([[(5, 0.01, False, {}), (5, 0.45, False, {})], STORY]).scored
    assert play(Episode(page), PREVIOUS, ADD, probability_bias=-0.7)[:2] == [0, 1]
    gap = (5, 0.1, False, {})
    page = make_page([MENU, [*STORY, gap, *STORY, gap, gap]]).scored
    assert play(Episode(page), ADD, probability_bias=-0.8, gap_filling=1)[5:] == [1, 1, 1, 1, 0, 0]


def offered(scores, **changes):
    """The blocks that each candidate would move, on a page with a block of twenty words for each score."""
    page = replace(make_page([[(20, score, True, {}) for score in scores]]).scored, **changes)
    rows = zip(CANDIDATE_NAMES, Episode(page).slot_blocks(), strict=False)
    return {name: np.flatnonzero(row).tolist() for name, row in rows if row.any()}


def test_the_candidates_are_holes_edges_and_runs_and_none_comes_twice():
    scores = [0.4, 0.001, 0.1, 0.9, 0.3, 0.1, 0.001, 0.9, 0.03, 0.9, 0.6, 0.55, 0.2, 0.45, 0.001]
    found = offered(scores)
    assert found.pop("cheap_parts", None) not in found.values()
    assert found == {
        "likely_holes": [4],
        "possible_holes": [4, 5],
        "short_holes": [8],
        "opening": [2],
        "closing": [12, 13],
        "likely_blocks": [0, 4, 13],
        "doubtful_run": [10, 11],
    }


def test_a_short_doubtful_part_is_cheap_and_a_long_one_is_not():
    page = make_page([STORY, [(3, 0.001, False, {})], [(2, 0.15, True, {}), (200, 0.15, False, {})]]).scored
    cheap = Episode(page).slot_blocks()[CANDIDATE_NAMES.index("cheap_parts")]
    assert np.flatnonzero(cheap).tolist() == [4]


def test_no_edit_offers_a_pinned_block():
    assert offered([0.9, 0.3, 0.3, 0.9], pinned=np.array([0, 1, 0, 0], bool)) == {"likely_holes": [2]}


def test_a_slot_holds_what_the_scorer_expects_of_both_terms_of_the_reward():
    page = make_page([[(100, 1, True, {}), (10, 0.4, True, {}), (100, 1, True, {})]]).scored
    slot = dict(zip(SLOT_COLUMNS, Episode(page).state()[CONTEXT_SIZE:].reshape(SLOTS, -1)[0], strict=True))
    assert slot["f_change"] == pytest.approx(2 * 204 / 414 - 2 * 200 / 404, abs=1e-6)
    assert (slot["whole_change"], slot["in_holes"], slot["score"]) == pytest.approx((0.2, 1, 0.4))


def test_the_sites_history_reaches_the_context_and_the_slots(episode):
    evidence = SiteEvidence(np.array([1, 1, 0, 0, 0, 1, 1], np.float32), np.zeros(7, np.float32), 3, 0.9)
    differs = Episode(episode.page, evidence).state() != episode.state()
    assert differs[:CONTEXT_SIZE].sum() == 3
    assert differs[CONTEXT_SIZE:].any()


blocks = st.tuples(
    st.sampled_from([0, 1, 30, 10**6]), st.sampled_from([0, 0.3, 0.7, 1]), st.booleans(), st.just({})
)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(blocks, min_size=1, max_size=4), min_size=1, max_size=5),
    st.lists(st.integers(0, STOP - 1), max_size=12),
)
def test_any_actions_on_any_page_give_a_bounded_state(sections, actions):
    episode = Episode(make_page(sections).scored)
    for action in [*actions, STOP]:
        state = episode.state()
        assert state.dtype == np.float32 and state.shape == (300,)
        assert (np.abs(state) <= 5).all()
        episode.step(action, NEUTRAL)
    assert episode.keep.any() or not episode.page.keep.any()
