"""Compile pagepith's Cython modules, in place or into a copy of the package."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from pagepith_build.compilers import BuildError, host_compiler, lambda_compiler, requirements
from pagepith_build.extensions import build_extensions, work_folder
from pagepith_build.package import ROOT, copy_source, place_binaries


def main() -> None:
    parser = ArgumentParser(prog="python -m pagepith_build", description=__doc__)
    parser.add_argument("--target", choices=("host", "lambda", "sanitized"), default="host")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write DIR/pagepith instead of building in place"
    )
    parser.add_argument(
        "--requirements", action="store_true", help="only list the packages that the build needs"
    )
    args = parser.parse_args()
    if args.requirements:
        print(*requirements(for_lambda=args.target == "lambda"))
        return
    root = (args.out or ROOT).resolve()
    if root == ROOT and args.target != "host":
        parser.error(f"--target {args.target} needs --out, to leave the ordinary build alone")
    if args.target == "lambda":
        compiler = lambda_compiler(work_folder())
    else:
        compiler = host_compiler(sanitized=args.target == "sanitized")
    binaries = build_extensions(compiler)
    if root != ROOT:
        copy_source(root)
    place_binaries(binaries, root)


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(str(error))
