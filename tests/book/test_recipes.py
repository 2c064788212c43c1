"""The chapters' recipes, run twice on a reader's own folder."""

import re
import shutil
from pathlib import Path

import jupytext
import numpy as np
import pandas as pd
import pytest

from tests.nbval_chapters import code_cells, is_notebook

BOOK = Path(__file__).parents[2] / "book"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def run(chapter, *, until, **settings):
    """Run a chapter up to the cell that holds `until`, with these settings changed."""
    names = {}
    for cell in code_cells(jupytext.read(BOOK / f"your-data/{chapter}.md")):
        source = cell.source.replace("plots.style_notebook()", "")
        for name, value in settings.items():
            source = re.sub(
                rf"(?m)^({name}\b.* = .*)", rf"\1; {name} = {value!r}", source
            )
        exec(source, names)
        if until in source:
            return names
    raise LookupError(until)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def truth(tmp_path, rng):
    """The true classes of a test set of three, which is saved in `tmp_path`."""
    truth = pd.Series(rng.choice(["cat", "dog", "None"], 900)).rename("r{}".format)
    model, label = (truth.where(rng.random(900) < 0.8, "cat") for _ in range(2))
    test = pd.DataFrame({"model": model, "label": label})
    test.to_csv(tmp_path / "test.csv", index_label="id")
    return truth


def test_the_audit_keeps_a_readers_table_and_answers(tmp_path, truth):
    table = contents(tmp_path)["test.csv"]
    assert run("auditing", until="report = ", folder=str(tmp_path))["report"].error == (
        0,
        1,
    )

    form = pd.read_csv(tmp_path / "gold.csv").sort_values("id")
    form.assign(gold=form["id"].map(truth)).to_csv(tmp_path / "gold.csv", index=False)
    saved = contents(tmp_path)
    assert saved["test.csv"] == table
    for budget in 300, 40, 1500:
        names = run("auditing", until="report = ", folder=str(tmp_path), budget=budget)
        assert contents(tmp_path) == saved
        wrong = names["test"]["model"] != truth
        assert sum(names["report"].checked) == 300
        assert sum(names["report"].mistakes) == wrong[form["id"]].sum()


@pytest.mark.parametrize("is_focused", [False, True])
def test_the_copied_cells_adopt_a_gold_file_that_has_no_plan(is_focused, tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    shutil.copy(stored / "test.csv", tmp_path)
    shutil.copy(stored / "gold-1.2.0.csv", tmp_path / "gold.csv")
    page = (BOOK / "your-data/auditing.md").read_text("utf-8")
    cells = re.findall(r"(?s)```(?:python|\{code-cell\} ipython3)\n(.*?)```", page)
    setup, adopt, report = (
        next(cell for cell in cells if mark in cell)
        for mark in ("def read(", "drawn=drawn", "load_plan(")
    )
    setup, saved = (
        setup.replace("scratch.name", repr(str(tmp_path))),
        contents(tmp_path),
    )
    focus = 'focus=test["model"] != test["label"], ' * is_focused
    exec(setup + adopt.replace("drawn=drawn", f"{focus}drawn=drawn"), {})
    exec(setup + report, names := {})
    assert (sum(names["report"].checked), names["report"].skipped) == (24, 0)
    assert saved.items() < contents(tmp_path).items()


def test_the_rule_chapter_keeps_a_readers_table(tmp_path, rng):
    table = pd.DataFrame({"pot_id": range(400), "fired": "2025-01-01"})
    table["mm"] = rng.integers(10, size=400)
    table["logged"] = np.where(table["mm"] > 6, "cracked", "sound")
    table.to_csv(path := tmp_path / "logbook.csv", index=False)
    saved = contents(tmp_path)
    for _ in range(2):
        names = run("learning-a-rule", until="potter = ", path=str(path))
        assert names["potter"].rule_table_["condition"][0] == "mm > 6"
        assert contents(tmp_path) == saved


def test_no_page_writes_to_a_file_that_may_exist():
    """The one exception fills in a blank form in the chapter's temporary folder."""
    writes = re.compile(r"\.(to_csv|to_parquet|write_\w+|save\w+|to_pickle)\(|\bopen\(")
    unguarded = [
        cell.source.splitlines()[0]
        for page in filter(is_notebook, BOOK.rglob("*.md"))
        for cell in code_cells(jupytext.read(page))
        if len(writes.findall(cell.source)) > cell.source.count('mode="x"')
    ]
    assert unguarded == ['for sent in Path(scratch.name).glob("gold.csv"):']
