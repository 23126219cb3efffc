"""Downloads, from a local stand-in for the Hugging Face hub."""

import hashlib
import http.server
import threading

import pytest
import transformers
from test_acoustic import save_large

COMMIT = "a" * 40
LOGIN = b"<html>Please sign in</html>"


class Handler(http.server.BaseHTTPRequestHandler):
    """Serves the model as test/large, but for the server's `faults`, each of which strikes once."""

    def reply(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def strikes(self, fault):
        faults = self.server.faults
        return fault in faults and faults.remove(fault) is None

    def data(self):
        self.server.requests += 1
        name, rest = self.path.split("/resolve/")
        file = self.server.folder / rest.split("/")[1]
        if name == "/test/renamed":
            return self.reply(307, location=f"/test/large/resolve/{rest}", content_length=0)
        if name == "/test/gated":
            return self.reply(403, x_error_code="GatedRepo", content_length=0)
        if name != "/test/large" or not file.exists():
            return self.reply(404, content_length=0)
        for status in (429, 503):
            if self.strikes(f"{self.command} {status}"):
                return self.reply(status, retry_after=0, content_length=0)
        return None if self.strikes(f"{self.command} drop") else file.read_bytes()

    def do_HEAD(self):
        if (data := self.data()) is None:
            return
        if self.strikes("HEAD login"):
            return self.reply(200)
        if self.path.endswith(".json"):
            tag = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
            return self.reply(200, x_repo_commit=COMMIT, etag=f'W/"{tag}"')
        tag = hashlib.sha256(data).hexdigest()
        self.reply(302, x_repo_commit=COMMIT, x_linked_etag=f'"{tag}"', location="/storage")

    def do_GET(self):
        if (data := self.data()) is None:
            return
        if self.strikes("GET login"):
            self.reply(200, content_length=len(LOGIN))
            return self.wfile.write(LOGIN)
        self.server.last_start = int(self.headers["range"].removeprefix("bytes=").rstrip("-"))
        data, is_weights = data[self.server.last_start :], self.path.endswith("safetensors")
        if is_weights and self.strikes("damage"):
            data = data[:-5] + bytes([data[-5] ^ 1]) + data[-4:]
        self.reply(206, content_length=len(data))
        self.wfile.write(data[:9999] if is_weights and self.strikes("break off") else data)


@pytest.fixture
def hub(tmp_path):
    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.faults, server.folder = 0, [], tmp_path / "large"
    save_large(server.folder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def load(dump, speech, hub, tmp_path):
    def load(name="test/large", **options):
        where = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HOME": tmp_path,
            "HF_HOME": "~/home",
            "HF_HUB_CACHE": "",
            "HF_TOKEN": "",
            "NO_PROXY": "127.0.0.1",
        }
        return dump("emissions", speech, name, "int8", **where, **options).tobytes()

    return load


def test_a_model_downloads_once_into_the_shared_cache(load, hub, tmp_path):
    load(fails="HF_HUB_OFFLINE", HF_HUB_OFFLINE=1)
    load("./no/such/folder", fails="neither a folder")
    assert hub.requests == 0
    load("test/other", fails="HTTP 404")
    load("test/gated", fails="gated: accept its terms")
    assert load() == load("test/renamed") == load(hub.folder)
    assert not list((tmp_path / "home").rglob("*.incomplete"))

    hub.requests = 0
    load()
    assert hub.requests == 0
    cache = tmp_path / "home/hub"
    transformers.Wav2Vec2Config.from_pretrained(
        "test/large", cache_dir=cache, local_files_only=True
    )


@pytest.mark.parametrize(
    "faults",
    [
        ["HEAD 429", "HEAD 503", "GET 429", "GET 503"],
        ["HEAD drop", "GET drop"],
        ["damage"],
        ["break off"] * 7,
    ],
)
def test_a_passing_fault_is_outlasted(load, hub, faults):
    hub.faults = list(faults)
    assert load() == load(hub.folder)
    assert not hub.faults
    assert (hub.last_start > 60_000) == ("break off" in faults)


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        (["damage"] * 2, "damaged"),
        (["GET login"] * 2, "login page"),
        (["HEAD login", "GET login", "GET login"], "login page"),
        (["GET 503"] * 5, "HTTP 503"),
    ],
)
def test_nothing_wrong_is_cached(load, hub, faults, message):
    hub.faults = list(faults)
    load(fails=message)
    assert load() == load(hub.folder)
