"""`pagepith models`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.errors import BundleError

if TYPE_CHECKING:
    from pagepith.cloud.model_store import ModelStore


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    for name, action, summary in [
        ("list", _list, "show the published bundles and the one in service"),
        ("publish", _publish, "upload a bundle without putting it in service"),
        ("promote", _promote, "put a published bundle in service, without the gate's comparison"),
        ("rollback", _roll_back, "return to the last earlier bundle that still loads"),
    ]:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        add_stack_option(command)
    actions.choices["publish"].add_argument("folder", type=Path, help="a bundle's folder")
    actions.choices["promote"].add_argument("version", help="a version that `models list` shows")


def run(args: Namespace) -> int:
    from pagepith.cloud.model_store import ModelStore

    with open_stack(args, "use the model bucket") as stack:
        args.action(ModelStore(stack.bucket("Models")), args)
    return 0


def print_versions(store: ModelStore) -> None:
    """The versions are listed even if `current.json` is damaged, as its repair may need one."""
    current = serving = None
    try:
        current, _ = store.current()
        serving = current.release.model_version if current and current.release else None
    finally:
        for version, published in store.versions().items():
            note = f"  in service ({current.reason})" if current and version == serving else ""
            print(f"{version}  {published:%Y-%m-%d %H:%M}{note}")
    if serving is None:
        print("the shipped bundle is in service")


def _list(store: ModelStore, args: Namespace) -> None:
    print_versions(store)


def _publish(store: ModelStore, args: Namespace) -> None:
    print(f"published {store.publish(args.folder).model_version}")


def _promote(store: ModelStore, args: Namespace) -> None:
    from pagepith.cloud.model_loading import load_release
    from pagepith.cloud.model_store import DamagedCurrentError

    release = store.release(args.version)
    load_release(store, release)
    try:
        current, etag = store.current()
    except DamagedCurrentError:
        current, etag = store.last_readable()
    store.promote(release, "promoted by hand", current, etag)
    print(f"{release.model_version} is in service")


def _roll_back(store: ModelStore, args: Namespace) -> None:
    from pagepith.cloud.model_loading import load_release
    from pagepith.cloud.model_store import DamagedCurrentError

    try:
        current, etag = store.current()
        if current is None or etag is None or current.release is None:
            raise BundleError("the shipped bundle is in service, and there is nothing before it")
        earlier = list(current.earlier)
    except DamagedCurrentError:
        current, etag = store.last_readable()
        earlier = [current.release, *current.earlier] if current and current.release else []
    while earlier:
        try:
            load_release(store, earlier[0])
            break
        except BundleError as error:  # It is damaged or, after a downgrade, too new.
            print(f"skipping {earlier.pop(0).model_version}: {error}")
    store.roll_back(earlier, etag)
    print(f"{earlier[0].model_version if earlier else 'the shipped bundle'} is in service")
