"""`python -m selfcheck`: writes submission.zip, and runs the checks on its contents."""

import argparse
import sys
import zipfile
from pathlib import Path

from selfcheck.handin.packing import Workspace, read_code
from selfcheck.loading.notebooks import convert_notebook
from selfcheck.rubric import ROOT, read_handout
from selfcheck.text import printable


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m selfcheck", description="Pack your work, and check the zip."
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="extra files, such as a write-up")
    extra_files = [file.resolve() for file in parser.parse_args().files]
    handout = read_handout()
    workspace = Workspace(ROOT, handout)
    for file in extra_files:
        if not (file.is_file() and file.is_relative_to(ROOT)):
            raise ValueError(f"{file} is not a file in {ROOT}")
        if workspace.is_private(file):
            raise ValueError(f"{file.name} may hold other people's messages or data, so it is not handed in")
    sources = workspace.find_sources()
    source_files = [file for files in sources.values() for file in files]
    dependencies = workspace.find_dependencies({file: read_code(file) for file in source_files})
    if handout.rubric.manual:
        extra_files += workspace.find_writeups()
    zip_path = ROOT / "submission.zip"
    with zipfile.ZipFile(zip_path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in workspace.read_files([*source_files, *dependencies, *extra_files]).items():
            archive.writestr(name, content)
    with zipfile.ZipFile(zip_path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    print(printable(f"Wrote {zip_path.name}: {', '.join(files)}"))
    for notebook in sorted(ROOT.glob("*.ipynb")):
        try:
            convert_notebook(notebook.read_bytes())
        except ValueError as error:
            print(printable(f"{notebook.name} cannot be graded: {error}."))
    print("Checking what is in it ...", flush=True)
    with workspace.start_pytest(files | workspace.build_modules(sources)) as process:
        sys.stdout.writelines(process.stdout or [])
    if handout.rubric.manual and not (extra_files or handout.rubric.notebooks):
        print(
            f"No write-up was found, and {', '.join(handout.rubric.manual)} will be marked by hand. "
            "If that needs a write-up, save it in this directory, for example as answers.md, "
            "and run this command again."
        )
    return process.returncode


try:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(main())
except (ValueError, OSError) as error:
    sys.exit(printable(f"Nothing was handed in: {error}"))
