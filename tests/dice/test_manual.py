import re
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", ["dice.md", "ru/dice.md"])
def test_the_check_by_hand_prints_what_the_manual_says(name):
    require("openssl")
    (script,) = re.findall(r"```sh\n(.*?)```", (DOCS / name).read_text(encoding="utf-8"), re.DOTALL)
    printed = subprocess.run([require("sh"), "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert printed.split() == re.findall(r"^# (.*)", script, re.MULTILINE)
    assert printed.endswith("\n19\n")
