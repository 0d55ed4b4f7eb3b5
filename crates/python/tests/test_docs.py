"""The manual's examples. `.ci/released` sets RELEASED to a copy of the last release."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import backtrail as bt
import pytest

ROOT = Path(os.environ.get("RELEASED", Path(__file__).parents[3]))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [str(it.relative_to(ROOT)) for it in PAGES if "```pycon" in it.read_text()]
)
def test_the_examples_are_true(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, None, None)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 0) == (0, True)


def test_the_scripts_run(tmp_path):
    scripts = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    (script,) = scripts
    (tmp_path / "script.py").write_text(script)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path) == b"14772512\n"


def test_the_docstrings_are_true_and_complete():
    assert doctest.testmod(bt).failed == doctest.testmod(bt._model).failed == 0
    assert all(getattr(bt, name).__doc__ for name in bt.__all__)
