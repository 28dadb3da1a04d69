"""The scorer network as it is exported: the same function in a third of the nodes.

scoring/fused_graph.pxi lays out its inputs.
"""

import torch
from torch import Tensor, nn

from pagepith_training.scorer.network import Exchange, ScorerNetwork, Tensors

_SINGLES, _RANGES = 5, 3
# Where the trained layer reads each of a block's eight messages. Here the singles come first.
_MESSAGE_ORDER = (0, 1, 2, 4, 5, 3, 6, 7)


def _means(sums: Tensor, graph: Tensors, name: str) -> Tensor:
    between = sums.index_select(0, graph[f"{name}_hi"]) - sums.index_select(0, graph[f"{name}_lo"])
    return between * graph[f"{name}_scale"]


class FusedExchange(nn.Module):
    def __init__(self, trained: Exchange) -> None:
        super().__init__()
        first, relu, last = trained.block_update.children()
        assert isinstance(first, nn.Linear)
        self.trained, self.size = trained, first.out_features // 2
        own, messages = first.weight.split([first.out_features, len(_MESSAGE_ORDER) * self.size], 1)
        reordered = nn.Linear(first.in_features, first.out_features)
        weight = torch.cat([own, *(messages.split(self.size, 1)[place] for place in _MESSAGE_ORDER)], 1)
        reordered.load_state_dict({"weight": weight, "bias": first.bias})
        self.block_update = nn.Sequential(reordered, relu, last)

    def forward(self, blocks: Tensor, regions: Tensor, graph: Tensors) -> tuple[Tensor, Tensor]:
        trained, size = self.trained, self.size
        block_state, region_state = trained.block_norm(blocks), trained.region_norm(regions)
        said = trained.block_message(block_state)
        sums = (said.index_select(0, graph["order"]) * graph["order_weight"]).cumsum(0)
        inside, parent = _means(sums, graph, "regions"), region_state.index_select(0, graph["parent"])
        regions = regions + trained.region_update(torch.cat([region_state, parent, inside], 1))

        messages = trained.region_message(regions).reshape(-1, size)
        toured = (messages.index_select(0, graph["tour"]) * graph["tour_sign"]).cumsum(0)
        singles = torch.cat([said, messages, toured, inside]).index_select(0, graph["singles"])
        ranges = _means(sums, graph, "ranges")
        heard = [block_state, singles.reshape(-1, _SINGLES * size), ranges.reshape(-1, _RANGES * size)]
        return blocks + self.block_update(torch.cat(heard, 1)), regions


class FusedNetwork(nn.Module):
    vocabulary: Tensor
    embedding: Tensor

    def __init__(self, trained: ScorerNetwork) -> None:
        super().__init__()
        names, words = trained.names, trained.words
        ids = torch.cat([names.vocabulary.int(), words.vocabulary.int() + names.embedding.num_embeddings])
        self.register_buffer("vocabulary", ids.short() if ids.max() <= torch.iinfo(torch.int16).max else ids)
        self.register_buffer(
            "embedding", torch.cat([names.embedding.weight, words.embedding.weight]).detach()
        )
        self.trained, self.token_width = trained, names.embedding.embedding_dim
        self.rounds = nn.ModuleList(
            FusedExchange(each) for each in trained.rounds if isinstance(each, Exchange)
        )

    def forward(self, graph: Tensors) -> Tensor:
        ids = self.vocabulary.index_select(0, graph["tokens"]).int()
        sums = self.embedding.index_select(0, ids).cumsum(0)
        bags = _means(sums, graph, "block_bags").reshape(-1, 2 * self.token_width)
        blocks = self.trained.block_input(torch.cat([graph["blocks"], bags], 1))
        regions = self.trained.region_input(
            torch.cat([graph["regions"], _means(sums, graph, "region_bags")], 1)
        )
        for exchange in self.rounds:
            blocks, regions = exchange(blocks, regions, graph)
        return self.trained.output(blocks).reshape(-1)
