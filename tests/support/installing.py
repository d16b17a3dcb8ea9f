"""Oddsmith as pip leaves it, with its dependencies borrowed from the tests' environment."""

import os
import subprocess
import sys

UV = [sys.executable, "-m", "uv", "--quiet"]


def install(requirement, site):
    """Install into the folder `site`. Returns a function that runs `oddsmith` in a folder."""
    options = ["--python", sys.executable, "--no-deps", "--no-build-isolation", "--no-cache"]
    subprocess.run([*UV, "pip", "install", *options, "--target", site, requirement], check=True)

    # A user's Python may have spaces in its path too.
    (site / "a python").symlink_to(sys.prefix)
    python = site / "a python" / os.path.relpath(sys.executable, sys.prefix)

    def oddsmith(folder, *arguments):
        command = [python, site / "bin/oddsmith", *arguments]
        environment = {"PYTHONPATH": str(site)}
        done = subprocess.run(
            command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    return oddsmith
