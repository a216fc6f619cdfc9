import csv
from statistics import correlation
from types import SimpleNamespace

import pytest

import dq
from dq.learners import forest
from dq.reproduction import gray2011, random_data


@pytest.fixture(scope="module")
def gray(data, tmp_path_factory):
    """The reproduction, with one run of a smaller forest, and the reference's 200 shuffles."""
    out = tmp_path_factory.mktemp("gray")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "TREES", 25)
        patch.setattr(gray2011, "_SHUFFLES", 200)
        values = dq.reproduce("gray2011", out=out, repeats=1)

    def column(table, quantity, of="dq"):
        return dict(values.filter(table=table, quantity=quantity).select("subject", of).rows())

    return SimpleNamespace(out=out, column=column)


@pytest.fixture(scope="module")
def expected(reference):
    rows = list(csv.DictReader((reference / "gray2011.csv").read_text().splitlines()))
    return lambda name: {row["dataset"]: float(row[name]) for row in rows}


def test_table_1_and_the_counts_in_the_text_are_the_papers(gray, expected):
    assert gray.column("table1", "rows") == expected("rows")
    for quantity in ("metrics", "rows", "recorded_values"):
        assert set(gray.column("table1", quantity, "difference").values()) == {0}
    assert list(gray.column("counts", "count").values()) == [26, 1, 7, 6, 4841]


def test_each_share_rounds_to_the_one_in_the_text(gray):
    shares = gray.column("shares", "percent")
    assert [round(share) for share in shares.values()] == [1, 12, 90, 78, 74, 6, 90, 91, 84, 82]
    assert gray.column("shares", "percent", "published") == pytest.approx(shares, abs=0.5)


def test_figures_1_and_2_show_what_cleansing_removes(gray, expected):
    left = {
        name: rows - expected("stage4_removed")[name] for name, rows in expected("rows").items()
    }
    for kind in ("repeated", "inconsistent"):
        shares = {name: 100 * rows / left[name] for name, rows in expected(f"{kind}_rows").items()}
        assert gray.column("removed", f"{kind}_percent") == pytest.approx(shares)
    removed = gray.column("removed", "values_removed_percent")
    assert removed == pytest.approx(expected("values_removed_percent"), abs=0.05)


def test_figures_3_and_4_show_seen_data_rising_with_repeats(gray, expected):
    seen, repeated = expected("seen_percent"), expected("repeated_percent")
    assert gray.column("seen", "seen_percent") == pytest.approx(seen, abs=0.3)
    [r] = gray.column("correlation", "pearson").values()
    assert r == pytest.approx(correlation([*repeated.values()], [*seen.values()]), abs=0.001)


def test_repeats_lift_the_forest_as_published_but_not_naive_bayes(gray):
    forest = list(gray.column("forest", "forest_percent").values())
    assert forest == pytest.approx([48.3, 65.2, 80.5, 87.5, 93.5], abs=5)
    assert list(gray.column("forest", "bayes_percent").values()) == pytest.approx([50] * 5, abs=5)


def test_the_gain_vanishes_under_leak_free_folds(gray):
    forest = list(gray.column("forest", "leak_free_forest_percent").values())
    assert forest == pytest.approx([50] * 5, abs=5)


def test_the_artificial_data_is_as_the_paper_describes():
    metrics, defective = random_data.random_data(25, seed=0)
    assert metrics.shape == (1250, 10)
    assert defective.sum() == 625
    assert len({row.tobytes() for row in metrics[defective]}) == 500


def test_the_page_links_each_table_and_figure(gray):
    page = (gray.out / "index.html").read_text()
    for name in ("figure1", "figure2", "figure3", "figure4", "forest"):
        for kind, start in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
            assert f'href="figures/{name}.{kind}"' in page
            assert (gray.out / f"figures/{name}.{kind}").read_bytes().startswith(start)
    assert "pc5,39,39,0,17186,17186,0," in (gray.out / "tables/table1.csv").read_text()
    assert "pc5 & 39 & 39 & 0 & 17186" in (gray.out / "tables/table1.tex").read_text()
    assert "Those are the repeated rows alone" in page


def test_the_page_opens_with_a_conclusion_and_suits_a_phone_and_a_paper(
    gray, browser, phone_faults, overfull
):
    tab = browser.new_page()
    tab.goto((gray.out / "index.html").as_uri())
    conclusion = tab.locator("#conclusion + ul").inner_text()
    assert "44 of the paper's 44 counts come out the same, and 10 of its 10 shares" in conclusion
    assert tab.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 5
    assert phone_faults(tab) == []
    assert overfull(gray.out) == []
