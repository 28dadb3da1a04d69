import hashlib
import json

import pytest

from pagepith import Extractor
from pagepith.cli.main import main
from pagepith.cloud.errors import ConflictError
from pagepith.cloud.extraction.serving import ServingModel
from pagepith.cloud.model_store import ModelStore
from pagepith.errors import BundleError
from tests.cloud.harness import ALL_FINAL, ARTICLE, bundle_named, writes


@pytest.fixture
def aws(deploy):
    return deploy({**ALL_FINAL, "ModelRefreshSeconds": "0"})


@pytest.fixture
def store(aws):
    return ModelStore(aws.stack.bucket("Models"))


@pytest.fixture
def release(store, tmp_path):
    def publish_and_promote(version):
        store.promote(store.publish(bundle_named(tmp_path, version)), "test", *store.current())

    return publish_and_promote


def served(aws):
    aws.pages.put("a", ARTICLE)
    aws.drain()
    return aws.record("a").result.model_version, aws.record("a").result.warnings


def test_a_warm_function_follows_promotion_and_rollback(aws, tmp_path, capsys):
    shipped = Extractor().model_version
    assert served(aws) == (shipped, [])
    for version, before in (("one", shipped), ("two", "one")):
        assert main(["models", "publish", str(bundle_named(tmp_path, version))]) == 0
        assert served(aws) == (before, [])
        assert main(["models", "promote", version]) == 0
        assert served(aws) == (version, [])
    capsys.readouterr()
    main(["models", "list"])
    assert ["in service" in line for line in capsys.readouterr().out.splitlines()] == [False, True]
    for version in ("one", shipped):
        assert main(["models", "rollback"]) == 0
        assert served(aws) == (version, [])
    assert main(["models", "rollback"]) == main(["models", "promote", "three"]) == 1


def test_a_rollback_passes_over_bundles_that_no_longer_load(aws, store, release, capsys):
    for version in ("oldest", "good", "bad", "newest"):
        release(version)
    for version in ("oldest", "bad"):
        store.bucket.put(f"bundles/{version}/quality.onnx", b"damaged")
    for skipped, serving in (("bad", "good"), ("oldest", Extractor().model_version)):
        assert main(["models", "rollback"]) == 0
        assert f"skipping {skipped}:" in capsys.readouterr().out
        assert served(aws) == (serving, [])


def other_features(bucket):
    manifest = json.loads(bucket.read("bundles/bad/manifest.json")[0])
    raw = json.dumps({**manifest, "feature_version": -1}).encode()
    bucket.put("bundles/bad/manifest.json", raw)
    current = json.loads(bucket.read("current.json")[0])
    current["release"]["manifest_sha256"] = hashlib.sha256(raw).hexdigest()
    bucket.put("current.json", json.dumps(current).encode())


@pytest.mark.parametrize(
    "damage",
    [
        lambda bucket: bucket.put("bundles/bad/quality.onnx", b"damaged"),
        lambda bucket: bucket.delete("bundles/bad/quality.onnx"),
        lambda bucket: bucket.put("bundles/bad/manifest.json", bucket.read("bundles/good/manifest.json")[0]),
        other_features,
    ],
)
def test_a_bad_bundle_never_serves_warm_or_cold(aws, store, release, damage):
    release("good")
    assert served(aws) == ("good", [])
    release("bad")
    damage(store.bucket)
    assert served(aws) == ("good", ["model_update_refused"])
    aws.modules.clear()
    assert served(aws) == ("good", ["model_update_refused"])
    assert main(["models", "promote", "bad"]) == 1


def test_an_unreachable_model_bucket_is_named_and_extraction_carries_on(aws, store, release):
    release("good")
    served(aws)
    aws.deny(lambda request: store.bucket.name in request.path)
    assert served(aws) == ("good", ["model_store_unreachable"])
    aws.local.moto.interceptors.clear()
    assert served(aws) == ("good", [])


def test_the_bucket_is_read_only_once_an_interval(store, release):
    model = ServingModel(store, refresh_seconds=3600)
    before = model.current()[0].model_version
    release("one")
    assert model.current()[0].model_version == before


def test_bundles_are_immutable_and_a_half_uploaded_one_is_not_listed(aws, store, tmp_path):
    bundle = bundle_named(tmp_path, "one")
    aws.deny(writes("quality.onnx"))
    assert main(["models", "publish", str(bundle)]) == 1
    assert store.versions() == {}
    aws.local.moto.interceptors.clear()
    assert store.publish(bundle) == store.publish(bundle)
    with (bundle / "manifest.json").open("a") as manifest:
        manifest.write("\n")
    with pytest.raises(BundleError, match="already published"):
        store.publish(bundle)


def test_a_promotion_from_a_stale_reading_fails(store, release):
    release("one")
    stale = store.current()
    release("two")
    with pytest.raises(ConflictError):
        store.promote(store.release("one"), "late", *stale)


def test_download_model_from_a_bucket(store, release, tmp_path):
    release("one")
    release("two")
    address = store.bucket.address()
    for flags, version in (([], "two"), (["--model-version", "one"], "one")):
        assert main(["download-model", address, "--output", str(tmp_path / "got" / version), *flags]) == 0
        assert Extractor(tmp_path / "got" / version).model_version == version
    assert main(["download-model", address, "--output", str(tmp_path / "no"), "--sha256", "0" * 64]) == 1


@pytest.mark.parametrize(("repair", "serving"), [(["rollback"], "two"), (["promote", "one"], "one")])
def test_a_damaged_pointer_is_named_and_can_be_repaired(store, release, capsys, repair, serving):
    release("one")
    release("two")
    store.bucket.put("current.json", b"{half")
    assert main(["models", "list"]) == 1
    listed, error = capsys.readouterr()
    assert "one" in listed and store.bucket.address("current.json") in error
    assert main(["models", *repair]) == 0
    current = store.current()[0]
    assert current.release.model_version == serving and len(current.earlier) == 1
