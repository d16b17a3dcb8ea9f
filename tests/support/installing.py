"""Oddsmith as pip leaves it, with its dependencies borrowed from the tests' environment."""

import os
import subprocess
import sys

UV = [sys.executable, "-m", "uv", "--quiet"]


def install(requirement, site):
    """Install into the folder `site`. Returns a function that runs `oddsmith` in a folder."""
    options = ["--python", sys.executable, "--no-deps", "--no-build-isolation", "--no-cache"]
    subprocess.run([*UV, "pip", "install", *options, "--target", site, requirement], check=True)

    def oddsmith(folder, *arguments):
        command, environment = [site / "bin/oddsmith", *arguments], {"PYTHONPATH": str(site)}
        done = subprocess.run(
            command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    return oddsmith
