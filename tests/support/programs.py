import os
import shutil

import pytest


def require(program):
    """The program's path. Without it a test is skipped, but never in CI."""
    path = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path
