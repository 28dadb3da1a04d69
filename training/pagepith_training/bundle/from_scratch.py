"""The order in which a bundle is made.

Each model is trained once for each fold and once on everything, and learns from the out-of-fold outputs of
the ones before it. On in-sample outputs it would learn that they are never wrong.
"""

from pagepith_training.bundle import fold_models
from pagepith_training.bundle.episodes import out_of_fold_pages
from pagepith_training.bundle.fold_models import FoldModels
from pagepith_training.bundle.policies import Policies


def train_from_scratch(models: FoldModels, policies: Policies) -> None:
    features = fold_models.train_page_types(models)
    first_network, all_networks = fold_models.train_networks(models, features)
    logits = fold_models.train_scorer_trees(models, features, first_network, all_networks)
    fold_models.train_fallback_trees(models, features, all_networks)
    policies.train(out_of_fold_pages(models, features, logits))
    fold_models.train_quality(models, features, logits, policies)
