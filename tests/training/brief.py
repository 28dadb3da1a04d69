"""For tests that train a whole bundle, and ask nothing of its policy's skill."""

import pytest

from pagepith_training.rl import forecast


@pytest.fixture(scope="module", autouse=True)
def brief_forecast():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forecast, "_LEAST_UPDATES", 30)
        yield
