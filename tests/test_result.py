import pytest
from pydantic import ValidationError

import pagepith
from pagepith.record import ResultRecord
from tests.pages import article


def test_the_public_surface():
    assert pagepith.__all__ == [
        *("Chunk", "Correction", "Extracted", "Extractor", "Failure", "Item", "LanguageModel", "Options"),
        *(
            "PagepithError",
            "Post",
            "Product",
            "Result",
            "extract",
            "extract_many",
            "extract_response",
            "fetch",
        ),
    ]
    assert all(hasattr(pagepith, name) for name in pagepith.__all__)


def test_a_record_has_the_results_fields_and_survives_json():
    result = pagepith.extract(article(), "https://a.example/")
    record = ResultRecord.model_validate_json(result.to_record().model_dump_json())
    fields = {name: value for name, value in record if name not in ("schema_version", "sections")}
    assert fields == {name: getattr(result, name) for name in fields}


def test_a_record_of_another_version_is_refused_by_name():
    stored = pagepith.extract(article()).to_record().model_dump()
    with pytest.raises(ValidationError, match="schema version 2"):
        ResultRecord.model_validate({**stored, "schema_version": 2})
