"""What site memory is worth: each page is judged with a memory of its site's other pages only."""

from argparse import ArgumentParser

from benchmarks.episode_pages import add_page_arguments, episode_pages, print_gains
from pagepith.evaluation.corpus import read_corpus
from pagepith_training.rl.remembering import with_site_memory


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_page_arguments(parser)
    args = parser.parse_args()
    pages = episode_pages(args)
    rows = [
        (page, page.target.f1(page.scored.keep), page.target.f1(advised.scored.keep))
        for page, advised in zip(pages, with_site_memory(pages, read_corpus(args.data_dir)), strict=True)
        if page.target and advised.memory
    ]
    print_gains(*zip(*rows, strict=True))


if __name__ == "__main__":
    main()
