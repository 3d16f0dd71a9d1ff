#!/usr/bin/env bash
# Gradescope runs this as root when it builds the image.
set -euo pipefail
umask 022
source=$(dirname "$(readlink -f "$0")")
root=$(dirname "$source")

# The default image has no Python 3.15. Its own Python fetches one from conda-forge, with conda's installer library.
if ! /usr/bin/python3 -c 'import ensurepip' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi
installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
/usr/bin/python3 -m venv "$installer"
"$installer/bin/pip" install --only-binary :all: py-rattler==0.30.2
"$installer/bin/python" - "$root/python" "$installer/cache" <<'END'
import asyncio, sys, rattler

async def install_python(prefix, cache_directory):
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python 3.15.* *_cp315"], virtual_packages=system)
    await rattler.install(packages, prefix, cache_dir=cache_directory, show_progress=False)

asyncio.run(install_python(*sys.argv[1:]))
END

"$root/python/bin/python3.15" -m venv "$root/venv"
"$root/venv/bin/pip" install --only-binary :all: -r "$source/requirements.txt" -c "$source/constraints.txt"
"$root/venv/bin/python" -m compileall -q "$source/project"
chmod 700 "$source"
