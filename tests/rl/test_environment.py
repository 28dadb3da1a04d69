from dataclasses import replace

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from pagepith.errors import DataError
from pagepith.policy.actions import ADD, DROP, NEXT, STOP
from pagepith_training.rl.curriculum import Schedule
from pagepith_training.rl.environment import ExtractionEnv, Task
from pagepith_training.rl.rewards import STEP_COST, LabelFreeScore
from pagepith_training.rl.split import split_by_site
from tests.rl.tasks import comment_pages, make_page

NEUTRAL = np.zeros(6, np.float32)
STORY, JUNK = [(150, 0.9, True, {})] * 3, [(25, 0.6, False, {})] * 2


def rewards(page, actions, shaping=None):
    env = ExtractionEnv([Task(page)], shaping)
    env.reset(seed=0)
    return [env.step((action, NEUTRAL))[1] for action in actions]


@pytest.mark.parametrize("labelled", [True, False])
def test_gymnasiums_checker_passes(labelled):
    check_env(ExtractionEnv([Task(page) for page in comment_pages(4, labelled)]), skip_render_check=True)


def test_the_reward_is_the_change_in_f1_less_the_cost_of_steps():
    gain = 1 - 900 / 950
    expected = [-STEP_COST, gain - STEP_COST, 0]
    assert rewards(make_page([STORY, JUNK]), [NEXT, DROP, STOP]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("lost", "wholeness"), [(1, 0.5), (3, 0.125)])
def test_each_lost_part_halves_the_bonus_for_a_whole_page(lost, wholeness):
    page = make_page([[*STORY, *[(2, 0.3, True, {})] * lost, *STORY]])
    gain = 1 - 1800 / (1800 + 2 * lost) + 0.1 * (1 - wholeness)
    assert sum(rewards(page, [0, ADD, STOP])) == pytest.approx(gain - 2 * STEP_COST, abs=1e-6)


def test_the_reward_follows_the_callers_recall():
    def gain(recall):
        return sum(
            rewards(make_page([STORY, [(60, 0.3, True, {}), (90, 0.3, False, {})]], recall=recall), [4, ADD])
        )

    assert gain(0) < 0 < gain(0.5) < gain(1)


def test_shaping_credits_the_focus_at_once_and_leaves_the_return_alone():
    page, actions = make_page([STORY, JUNK]), [NEXT, DROP, STOP]
    plain, shaped = rewards(page, actions), rewards(page, actions, 0.9)
    assert shaped[0] == pytest.approx(0.9 * (1 - 900 / 950) - STEP_COST, abs=1e-6)
    assert np.dot(shaped, [1, 0.9, 0.81]) == pytest.approx(np.dot(plain, [1, 0.9, 0.81]))


def test_without_labels_the_whole_story_beats_more_less_and_nothing():
    prose = (80, 0.9, True, {"ends_sentence": 1, "stop_share": 0.5})
    page = make_page([[(30, 0.2, False, {"link_share": 1})] * 2, [prose] * 3])
    choices = np.array([[0, 0, 1, 1, 1], [1, 1, 1, 1, 1], [0, 0, 1, 0, 0], [1, 1, 0, 0, 0], [0] * 5], bool)
    story, everything, paragraph, menu, nothing = LabelFreeScore(page.scored).text(choices)
    assert 1 >= story > everything > paragraph > menu > nothing >= 0


def test_a_curriculum_starts_with_simple_pages_and_ends_with_all():
    simple, tangled = make_page([STORY, STORY]), make_page([STORY, JUNK, [(9, 0.1, True, {})], JUNK])
    tasks, rng = [Task(tangled), Task(simple)], np.random.default_rng(0)
    assert set(Schedule(tasks, True).draw(50, 0, rng)) == {1}
    assert set(Schedule(tasks, True).draw(50, 0.7, rng)) == {0, 1}
    assert set(Schedule(tasks, False).draw(50, 0, rng)) == {0, 1}


def test_pages_are_drawn_by_weight():
    page = make_page([STORY, JUNK])
    drawn = Schedule([Task(page), Task(replace(page, weight=0.25))], False).draw(
        2000, 0, np.random.default_rng(0)
    )
    assert drawn.mean() == pytest.approx(0.2, abs=0.03)


def test_no_site_is_on_both_sides_and_labelled_pages_judge():
    unlabelled = [replace(page, site=f"other-{page.site}") for page in comment_pages(30, labelled=False)]
    split = split_by_site(comment_pages(10) + unlabelled)
    assert not {task.page.site for task in split.training} & {task.page.site for task in split.validation}
    assert split.measure == "reward"
    assert any(task.page.target for task in split.training)
    assert split_by_site(unlabelled).measure == "label-free score"


@pytest.mark.parametrize(
    "pages", [[], comment_pages(9), [replace(p, site="one.test") for p in comment_pages(20)]]
)
def test_too_little_data_is_refused(pages):
    with pytest.raises(DataError, match="at least 10 pages with text from 2 sites"):
        split_by_site(pages)
