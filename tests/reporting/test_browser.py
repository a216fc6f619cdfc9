import shutil
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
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
def visit(audit, needs):
    """What Chromium saw on following every link from the first page."""
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    chromium = needs(found, "needs Chromium on the PATH")
    pages, outside, complaints = {}, [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        tab.route(lambda url: not url.startswith(("file:", "data:")), refuse)
        # What the policy blocks is never requested, but is reported here.
        tab.on("console", lambda message: complaints.append(message.text))
        waiting = [(audit.site / "index.html").as_uri()]
        while waiting:
            url = urldefrag(waiting.pop()).url
            if url.startswith("file:") and url.endswith(".html") and path_of(url) not in pages:
                tab.goto(url)
                pages[path_of(url)] = page = SimpleNamespace(**tab.evaluate(READ_PAGE))
                waiting += page.links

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
