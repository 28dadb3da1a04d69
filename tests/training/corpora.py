"""Invented sites whose pages all have one shape, and references that follow a chosen taste."""

import json
import random

NOUNS = "river mill barley wheel stone flour water sluice grain cart bridge miller winter sack oak"
WORDS = f"the of and to a {NOUNS} was is turns".split()


def write_corpus(folder, sites=12, pages=2, keep_notice=False, scrambled=False, labelled=True, seed=0):
    """With `keep_notice` the references hold the sidebar's notice, which the shipped model often drops."""
    rng = random.Random(seed)

    def sentence(length):
        return " ".join(rng.choices(WORDS, k=length)).capitalize() + "."

    folder.mkdir(parents=True)
    for site in range(sites):
        for number in range(pages):
            title, notice = sentence(5), sentence(40)
            paragraphs = [sentence(rng.randint(15, 40)) for _ in range(rng.randint(3, 6))]
            menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in rng.sample(WORDS, 6))
            name = f"mill{site}.example_{number}"
            (folder / f"{name}.html").write_text(
                f"<title>{title}</title><nav><ul>{menu}</ul></nav><article><h1>{title}</h1>"
                f"{''.join(f'<p>{text}</p>' for text in paragraphs)}</article>"
                f'<aside class="sidebar advert"><p>{notice}</p></aside><footer>© Mill {site}</footer>'
            )
            reference = [notice] if scrambled else paragraphs + [notice] * keep_notice
            labels = {
                "url": f"https://mill{site}.example/{number}",
                "title": title,
                "text": "\n".join(reference),
            }
            if labelled:
                (folder / f"{name}.json").write_text(json.dumps(labels))
    return folder
