import hashlib
import os
import sys
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

import dq
from dq import DqError
from dq.database import catalog
from dq.ingestion import downloads

CONTENT = b"loc,bug\n10,0\n20,1\n"
KEPT = Path("cache/shops/shop-1.0.csv")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.faults.pop() if self.server.faults else self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """A server on loopback, with the one file of the only collection, `shops`."""
    monkeypatch.setattr(downloads, "PAUSES_SECONDS", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = 0, 200, CONTENT
        server.faults = []
        server.url = f"http://127.0.0.1:{server.server_port}/shop-1.0.csv"
        member = {
            "dataset": "shop_1_0",
            "collections": "shops",
            "file": "shops/shop-1.0.csv",
            "sha256": hashlib.sha256(CONTENT).hexdigest(),
            "url": server.url,
        }
        monkeypatch.setattr(catalog, "collections", lambda: [member])
        monkeypatch.setenv("DQ_DATA", "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_then_needs_no_pooch(server, monkeypatch):
    assert dq.ingest(collection="shops")["rows"].to_list() == [2]
    assert KEPT.read_bytes() == CONTENT
    monkeypatch.setitem(sys.modules, "pooch", None)
    assert dq.ingest(collection="shops", db="second.duckdb")["rows"].to_list() == [2]
    assert server.requests == 1


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, CONTENT, "answered 404"),
        (200, CONTENT[:9], "cut short"),
        (200, CONTENT.upper(), "wrong SHA-256"),
    ],
)
def test_a_failed_download_says_where_the_file_goes_and_leaves_nothing(server, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(DqError, match=cause) as refusal:
        dq.ingest(collection="shops")
    assert server.url in str(refusal.value)
    assert str(KEPT) in str(refusal.value)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(("faults", "requests"), [([503, 429], 3), ([503] * 9, 3), ([404], 1)])
def test_only_a_passing_error_is_tried_again(server, faults, requests):
    server.faults = list(faults)
    with nullcontext() if 429 in faults else pytest.raises(DqError, match="answered"):
        dq.ingest(collection="shops")
    assert (server.requests, KEPT.exists()) == (requests, 429 in faults)


@pytest.mark.posix
def test_a_download_is_as_readable_as_the_umask_allows(server):
    before = os.umask(0o027)
    try:
        dq.ingest(collection="shops")
    finally:
        os.umask(before)
    assert (KEPT.stat().st_mode & 0o777, list(KEPT.parent.iterdir())) == (0o640, [KEPT])


def test_a_folder_that_cannot_be_written_is_named(server):
    Path("cache").write_text("a file in the way")
    with pytest.raises(DqError, match="cannot be written"):
        dq.ingest(collection="shops")


def test_another_file_in_its_place_is_never_overwritten(server):
    KEPT.parent.mkdir(parents=True)
    KEPT.write_text("my own edits")
    with pytest.raises(DqError, match="leaves it as it is"):
        dq.ingest(collection="shops", replace=True)
    assert (KEPT.read_text(), server.requests) == ("my own edits", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep their cache elsewhere")
def test_files_go_to_the_users_cache_by_default(server, monkeypatch):
    monkeypatch.delenv("DQ_DATA")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("home").resolve()))
    dq.ingest(collection="shops")
    assert Path("home/dq/shops/shop-1.0.csv").read_bytes() == CONTENT
