#!/usr/bin/env bash
# Oddsmith is on no index, and jobs must run the very code that their cache keys describe. So the
# environment holds no copy: it looks where the running Snakefile says that its own is.
set -euo pipefail

packages=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
echo 'import os, sys; sys.path += filter(None, [os.getenv("ODDSMITH_SOURCE")])' \
    > "$packages/oddsmith.pth"
