"""Page in, Selection out: the stages in their order."""

import numpy as np

from pagepith.metadata.head import Head
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.select.selection import Selection


def select(page: Page, head: Head, options: Options) -> Selection:
    keep = np.zeros(len(page.blocks), bool)
    main = next((c for c in page.containers if c.tag in ("main", "article")), page.containers[0])
    keep[main.lo : main.hi] = True
    for container in page.containers:
        if container.tag in ("nav", "footer") or container.attrs.get("role") == "dialog":
            keep[container.lo : container.hi] = False
    return Selection(keep, keep.astype(np.float32), options.page_type or "article", 0.0, 0.5, "baseline")
