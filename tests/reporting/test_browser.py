import json
import re
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest

import dq

LAPTOP = {"width": 1280, "height": 800}
READ_PAGE = """() => {
    document.querySelectorAll("details").forEach(details => details.open = true)
    const all = selector => [...document.querySelectorAll(selector)]
    return {
        text: document.body.innerText,
        links: all("a[href]").map(link => link.href),
        ids: all("[id]").map(element => element.id),
        scripts: all("script, [onerror], [onclick]").length,
        ran: window.ran ?? null,
        broken_images: all("img").filter(image => !image.naturalWidth).length,
        policy: all("meta[http-equiv=Content-Security-Policy]").map(meta => meta.content),
        marks: all(".mark").filter(mark => mark.offsetWidth).map(mark => ({
            word: mark.innerText.trim(),
            colour: getComputedStyle(mark).backgroundColor,
            row: mark.closest("tr")?.innerText ?? "",
        })),
    }
}"""


def path_of(url):
    return Path(url2pathname(urlparse(url).path))


@pytest.fixture(scope="module")
def visit(audit, browser, phone_faults):
    """What Chromium saw on following every link from the first page."""
    pages, outside, complaints = {}, [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    tab = browser.new_page()
    tab.route(lambda url: not url.startswith(("file:", "data:")), refuse)
    # What the policy blocks is never requested, but is reported here.
    tab.on("console", lambda message: complaints.append(message.text))
    waiting = [(audit.site / "index.html").as_uri()]
    while waiting:
        url = urldefrag(waiting.pop()).url
        if url.startswith("file:") and url.endswith(".html") and path_of(url) not in pages:
            tab.set_viewport_size(LAPTOP)
            tab.goto(url)
            seen = tab.evaluate(READ_PAGE)
            pages[path_of(url)] = SimpleNamespace(**seen, on_a_phone=phone_faults(tab))
            waiting += seen["links"]

    def page(pattern):
        [path] = audit.site.glob(pattern)
        return pages[path]

    return SimpleNamespace(pages=pages, page=page, outside=outside, complaints=complaints)


def test_links_reach_every_file_and_none_is_broken(visit, audit):
    links = {link for page in visit.pages.values() for link in page.links}
    assert all(link.startswith("file:") for link in links)
    assert {path_of(link) for link in links} == {
        path for path in audit.site.rglob("[!.]*") if path.is_file()
    }
    for link in links:
        if fragment := urldefrag(link).fragment:
            assert fragment in visit.pages[path_of(link)].ids


def test_pages_are_complete_with_no_request_to_another_host(visit):
    assert visit.outside == []
    assert visit.complaints == []
    for page in visit.pages.values():
        assert page.broken_images == 0
        assert page.policy[0].startswith("default-src 'none'")


def test_no_page_holds_or_runs_a_script(visit):
    assert {(page.scripts, page.ran) for page in visit.pages.values()} == {(0, None)}


def test_markup_in_a_column_a_module_a_rule_and_a_method_shows_as_text(visit, audit):
    texts, dataset = audit.texts, visit.page("datasets/mill.html").text
    docs = visit.page("data_docs/validations/my_rules*/prepared/mill.html").text
    assert all(text in dataset for text in (texts.column, texts.module, texts.rule))
    assert all(text in docs for text in (texts.column, texts.rule))
    assert texts.rule in visit.page("data_docs/expectations/my_rules*/*.html").text
    assert texts.method in visit.page("experiments/2/index.html").text
    assert not any("&lt;" in page.text for page in visit.pages.values())


def test_data_docs_give_each_status_its_own_word_and_colour(visit):
    marks = visit.page("data_docs/validations/my_rules*/prepared/mill.html").marks
    expected = {
        "costs $5": "fail",
        "holds": "pass",
        "only warns": "warn",
        "can judge no row": "skipped",
        "is not SQL": "error",
    }
    shown = {rule: next(mark for mark in marks if rule in mark["row"]) for rule in expected}
    assert {rule: mark["word"] for rule, mark in shown.items()} == expected
    assert len({mark["colour"] for mark in shown.values()}) == len(expected)


def test_a_suite_that_could_not_run_never_looks_passed(visit):
    page = visit.page("data_docs/validations/nasa_integrity/prepared/mill.html")
    assert {mark["word"] for mark in page.marks} == {"skipped"}
    assert "Succeeded" not in page.text


def test_data_docs_and_the_dataset_link_to_each_other(visit, audit):
    docs, dataset = "data_docs/validations/ml_ready/prepared/mill.html", "datasets/mill.html"
    assert audit.site / docs in map(path_of, visit.page(dataset).links)
    assert audit.site / dataset in map(path_of, visit.page(docs).links)


def test_every_page_can_be_read_on_a_phone(visit):
    assert {path: page.on_a_phone for path, page in visit.pages.items() if page.on_a_phone} == {}


def test_no_file_names_a_folder_of_the_author(audit):
    for file in audit.site.rglob("*.*"):
        assert str(audit.db.parent.parent).encode() not in file.read_bytes(), file


def test_an_experiment_names_its_best_method_and_sorts_and_marks_its_means(audit, browser):
    tab = browser.new_page()
    tab.goto((audit.site / "experiments/2/index.html").as_uri())
    query = "select method, avg(mcc) from experiment_medians where experiment = 2 group by all"
    means = dq.sql(f"{query} order by 2 desc", db=audit.db).rows()
    headline = tab.locator("p.headline").first.inner_text()
    assert means[0][0] in headline
    assert f"the best mean MCC: {means[0][1]:.3f}" in headline
    column = tab.locator("figure").first.locator("td:nth-child(2)")
    assert column.all_inner_texts() == [f"{mean:z.3f}" for _, mean in means]
    weights = column.evaluate_all("cells => cells.map(cell => getComputedStyle(cell).fontWeight)")
    assert (weights[0], weights[-1]) == ("700", "400")
    assert tab.get_by_text("MCC on 4 datasets. That is too few").is_visible()


@pytest.fixture(scope="module")
def nasa_site(data, tmp_path_factory, built_once):
    """A report on data that was never audited."""
    assert (data / "nasa_mdp").is_dir()
    with chdir(tmp_path_factory.mktemp("nasa")):
        db = built_once("nasa_mdp", lambda db: dq.ingest(collection="nasa_mdp", db=db))
    dq.validate("jm1", suite="nasa_integrity", db=db)
    dq.validate("jm1", suite="ml_ready", db=db)
    queries = (f"select * from {{batch}} where loc_total < {least}" for least in ("0", "null"))
    rules = [
        {"type": "unexpected_rows_expectation", "kwargs": {"unexpected_rows_query": query}}
        for query in queries
    ]
    (db.parent / "half.json").write_text(json.dumps({"name": "half", "expectations": rules}))
    dq.validate("kc4", suite=db.parent / "half.json", db=db)
    return dq.report(db.parent / "site", db=db).parent


@pytest.fixture
def open_page(nasa_site, browser):
    def open_page(path):
        tab = browser.new_page(viewport=LAPTOP)
        tab.goto((nasa_site / path).as_uri())
        return tab

    return open_page


def test_a_suite_of_which_few_rules_ran_shows_no_pass(open_page):
    marks = open_page("index.html").locator("tr", has_text="kc4").locator("a .mark")
    assert marks.all_inner_texts() == ["partial"]


def test_the_headings_that_stay_in_view_never_hide_the_focus(open_page):
    tab = open_page("index.html")
    tab.set_viewport_size(LAPTOP | {"height": 300})
    links = tab.locator(".tall tbody a")
    links.last.focus()
    for _ in range(links.count() - 1):
        tab.keyboard.press("Shift+Tab")
        headings = tab.locator(".tall th").first.bounding_box()
        assert tab.locator(":focus").bounding_box()["y"] >= headings["y"] + headings["height"]


def test_the_page_of_jm1_gives_its_faults_with_their_evidence(open_page):
    page = " ".join(open_page("datasets/jm1.html").inner_text("main").split())
    assert "7,722 kept 1,285 impossible 1,751 repeated 120 inconsistent" in page
    assert "In all they remove 3,156 of 10,878 rows" in page
    assert "Each stage counts only what the steps before it left" in page
    assert "Edition: MDP original" in page
    assert "Source jm1_mdp_data.zip SHA-256 241f0b09d4795ec70022fb8a081137a6e3d1bea2aefe" in page
    assert "1,146 10.5 row_id module cyclomatic_complexity num_operators defective" in page
    assert len(re.findall(r"\d (?:yes|no) repeats row \d+", page)) == 3
    assert "23.4 % of test rows" in page


def test_the_overview_opens_with_what_matters_and_the_worst_datasets(open_page):
    tab = open_page("index.html")
    rows = tab.locator(".tall tbody tr")
    names = rows.locator("td:first-child").all_inner_texts()
    assert set(names[:3]) == {"pc5", "mc1", "pc2"}
    assert rows.nth(3).bounding_box()["y"] < LAPTOP["height"]
    assert all(name in tab.inner_text("#summary") for name in names[:3])
    assert "critical finding" in tab.inner_text("#summary")
    tab.get_by_role("link", name="Seen data %").click()
    assert "share of test rows" in tab.inner_text(":target + dd")


def test_a_dataset_page_has_the_findings_of_the_audit(nasa_site, open_page):
    shown = open_page("datasets/pc5.html").locator(".finding").all_text_contents()
    found = dq.audit("pc5", db=nasa_site.parent / "dq.duckdb").to_dicts()
    assert len(found) > 2
    for section, finding in zip(shown, found, strict=True):
        assert all(finding[part] in section for part in ("severity", "finding", "effect", "remedy"))
