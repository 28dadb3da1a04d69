"""What the pagepith on the path makes of pages, stage by stage. `benchmarks.drift` runs it on each commit.

A page's path and URL come in as a line of JSON. A pickle goes out for each, through a pipe to that program.
"""

import json
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np

import pagepith
from pagepith.result import parts_of
from pagepith.scoring.bundle import Bundle


def record_inputs(inputs: dict[str, np.ndarray]) -> None:
    """From now on, keep what each model is given, as `model.input`."""
    run = Bundle.run

    def recording(bundle: Any, name: str, arrays: dict[str, np.ndarray]) -> np.ndarray:
        inputs.update({f"{name}.{key}": array for key, array in arrays.items()})
        return run(bundle, name, arrays)

    Bundle.run = recording  # type: ignore[method-assign, assignment]


def snapshot(
    html: bytes, url: str | None, model: str | None, inputs: dict[str, np.ndarray]
) -> dict[str, Any]:
    inputs.clear()
    try:
        result = pagepith.extract(html, url, model=model)
    except pagepith.PagepithError as error:
        return {"error": error.code}
    page, selection = parts_of(result)
    return {
        "blocks": [block.text for block in page.blocks],
        "features": dict(inputs),
        "selection": selection.keep.tolist(),
        "content": result.content,
        "markdown": result.markdown,
        "metadata": result.to_record().model_dump(
            mode="json", exclude={"content", "markdown", "model_version"}
        ),
    }


def main() -> None:
    inputs: dict[str, np.ndarray] = {}
    record_inputs(inputs)
    for line in sys.stdin:
        path, url, model = json.loads(line)
        pickle.dump(snapshot(Path(path).read_bytes(), url, model, inputs), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
