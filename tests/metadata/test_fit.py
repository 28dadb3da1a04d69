from pagepith.metadata.ranker import Candidate
from pagepith_training.metadata.fit import Choice, Settings, fit_ranker


def test_a_ranker_learns_what_to_choose_and_when_to_abstain_but_no_sites_own_words():
    sites = [f"site{n}" for n in range(20)]
    choices = [Choice(site, [{"cue:bad"}, {"cue:good", f"says:{site}"}], [0, 1], 0) for site in sites]
    choices += [Choice(site, [{"cue:bad"}], [0], 1) for site in sites]
    ranker = fit_ranker(choices, Settings(1, 1))
    bad, good = Candidate("bad", {"cue:bad"}), Candidate("good", {"cue:good"})
    assert (ranker.best([bad, good]), ranker.best([bad])) == ("good", None)
    assert not [name for name in ranker.weights if name.startswith("says:")]
