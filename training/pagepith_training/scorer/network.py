"""The block scorer: a small network that passes messages up and down the tree and along the page."""

import torch
from torch import Tensor, nn

Tensors = dict[str, Tensor]
_TOKEN_WIDTH = 24


def _prefix_sums(values: Tensor) -> Tensor:
    return torch.cat([torch.zeros_like(values[:1]), values.cumsum(0)])


def _between(prefix: Tensor, lo: Tensor, hi: Tensor) -> Tensor:
    return prefix.index_select(0, hi) - prefix.index_select(0, lo)


def _mean(sums: Tensor) -> Tensor:
    """Divide by the weight, which was summed as the last column."""
    return sums[:, :-1] / sums[:, -1:].detach()


class TokenBags(nn.Module):
    """Embeds each row's tokens. A token outside the vocabulary counts for nothing."""

    vocabulary: Tensor

    def __init__(self, vocabulary: Tensor) -> None:
        super().__init__()
        self.register_buffer("vocabulary", vocabulary)
        self.embedding = nn.Embedding(int(vocabulary.max()) + 1, _TOKEN_WIDTH, padding_idx=0)
        with torch.no_grad():
            self.embedding.weight.mul_(0.02)

    def forward(self, hashes: Tensor, sizes: Tensor) -> Tensor:
        ids = self.vocabulary.index_select(0, hashes).long()
        ends = sizes.cumsum(0)
        sums = nn.functional.embedding_bag(
            ids, self.embedding.weight, ends - sizes, mode="sum", padding_idx=0
        )
        return sums / (sizes[:, None].float() + 1).sqrt()


def _update(inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width))


class Exchange(nn.Module):
    """One round: regions are updated from blocks and parents; blocks, from regions, groups, neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        message = width // 2
        self.block_norm, self.region_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.block_message = nn.Sequential(nn.Linear(width, message), nn.Tanh())
        self.region_update = _update(2 * width + message, width)
        self.region_message = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * message), nn.Tanh())
        self.block_update = _update(width + 8 * message, width)

    def forward(self, blocks: Tensor, regions: Tensor, graph: Tensors) -> tuple[Tensor, Tensor]:
        block_state, region_state = self.block_norm(blocks), self.region_norm(regions)
        said = self.block_message(block_state)
        weighted = torch.cat([said * graph["weight"], graph["weight"]], 1)
        prefix = _prefix_sums(weighted)
        inside = _mean(_between(prefix, graph["lo"], graph["hi"]))
        parent = region_state.index_select(0, graph["parent"])
        regions = regions + self.region_update(torch.cat([region_state, parent, inside], 1))

        to_children, to_descendants = self.region_message(regions).chunk(2, 1)
        opened = _prefix_sums(to_descendants).index_select(0, graph["opened"])
        closed = _prefix_sums(to_descendants.index_select(0, graph["by_end"])).index_select(
            0, graph["closed"]
        )
        grouped = _prefix_sums(weighted.index_select(0, graph["by_group"]))
        heard = [
            block_state,
            (opened - closed) / 2,
            to_children.index_select(0, graph["region"]),
            inside.index_select(0, graph["root"]),
            _mean(_between(grouped, graph["group_lo"], graph["group_hi"])),
            said.index_select(0, graph["previous"]),
            said.index_select(0, graph["next"]),
            _mean(prefix[1:] - prefix.index_select(0, graph["behind"])),
            _mean(prefix.index_select(0, graph["ahead"]) - prefix[:-1]),
        ]
        return blocks + self.block_update(torch.cat(heard, 1)), regions


class ScorerNetwork(nn.Module):
    def __init__(
        self, block_features: int, region_features: int, names: Tensor, words: Tensor, width: int, rounds: int
    ) -> None:
        super().__init__()
        self.names, self.words = TokenBags(names), TokenBags(words)
        self.block_input = _update(block_features + 2 * _TOKEN_WIDTH, width)
        self.region_input = _update(region_features + _TOKEN_WIDTH, width)
        self.rounds = nn.ModuleList(Exchange(width) for _ in range(rounds))
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 1))

    def forward(self, graph: Tensors) -> Tensor:
        """Each block's log-odds of being content."""
        block_names = self.names(graph["block_names"], graph["block_names_sizes"])
        region_names = self.names(graph["region_names"], graph["region_names_sizes"])
        words = self.words(graph["words"], graph["words_sizes"])
        blocks = self.block_input(torch.cat([graph["blocks"], block_names, words], 1))
        regions = self.region_input(torch.cat([graph["regions"], region_names], 1))
        for exchange in self.rounds:
            blocks, regions = exchange(blocks, regions, graph)
        return self.output(blocks)[:, 0]
