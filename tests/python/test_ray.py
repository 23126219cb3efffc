"""Corpora on a real Ray, on loopback. Aligning downloads a model."""

import contextlib
import ipaddress
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
import ray
import saidwhen.ray
from saidwhen.ray._cluster import Pool
from saidwhen.ray._files import read_manifest
from saidwhen.ray._spread import spread

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRST_LINE = "The harbour gate closes at 7, so please be early."


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with saidwhen.ray.connect("local", cpus=2):
        yield


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "clip.wav"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", EXAMPLES / "harbour.mp3", "-t", "4", path], check=True
    )
    return path


def command(module, *args, status=0):
    words = [sys.executable, "-m", module, *map(str, args)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.json")}


def descendants(word):
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [process] * (word in " ".join(process.cmdline()))
    return found


def test_a_local_ray_keeps_to_this_machine():
    servers = descendants("gcs_server") + descendants("raylet")
    sockets = [it for process in servers for it in process.net_connections()]
    assert sockets
    for host, _ in filter(None, [end for it in sockets for end in (it.laddr, it.raddr)]):
        assert ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    assert all(it.environ()["RAY_USAGE_STATS_ENABLED"] == "0" for it in servers)
    assert not descendants("dashboard.py")


def test_a_killed_worker_loses_nothing_and_doubles_nothing(clip, tmp_path):
    corpus, timed = tmp_path / "corpus", tmp_path / "timed"
    names = [f"day{n % 2}/talk{n}" for n in range(8)]
    write(
        corpus,
        {f"{it}.txt": FIRST_LINE.replace("The", f"The{'.' * n}") for n, it in enumerate(names)},
    )
    for name in names:
        shutil.copy(clip, corpus / f"{name}.wav")
    write(corpus, {"broken.txt": FIRST_LINE, "broken.wav": "not audio"})

    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(saidwhen.ray.align, corpus, timed, workers=2)
        while not (running.done() or contents(timed) and (busy := descendants(".submit"))):
            time.sleep(0.01)
        busy[0].kill()
        assert len(contents(timed)) < len(names)
        run = running.result()
    assert (run.done, run.skipped, run.failed) == (8, 0, 1)
    assert [it["output"] for it in run.files] == sorted(
        f"{timed / it}.json" for it in [*names, "broken"]
    )
    assert len(run.to_pandas()) == 9
    assert "<table>" in run._repr_html_()
    assert json.loads((timed / "failures.jsonl").read_text())["audio_filepath"].endswith(
        "broken.wav"
    )
    command("saidwhen", "align", corpus, "-o", tmp_path / "direct", status=1)
    assert contents(timed) == contents(tmp_path / "direct")

    written = {path: path.stat().st_mtime_ns for path in timed.rglob("*.json")}
    shutil.copy(clip, corpus / "broken.wav")
    run = saidwhen.ray.align(corpus, timed)
    assert (run.done, run.skipped, run.failed) == (1, 8, 0)
    assert written == {path: path.stat().st_mtime_ns for path in written}
    assert not (timed / "failures.jsonl").exists()


def test_a_task_that_always_kills_its_worker_fails_alone(monkeypatch, tmp_path):
    def start():
        return lambda task: os.kill(os.getpid(), signal.SIGKILL) if task["n"] == 5 else task

    monkeypatch.setattr("saidwhen.ray._spread.BLOCKS", 4)
    results = spread([{"n": n} for n in range(6)], start, tmp_path, None, Pool(workers=1))
    found = sorted((task["n"], result) for task, result in results)
    assert found == [(n, None if n == 5 else {"n": n}) for n in range(6)]


def test_the_command_aligns_a_manifest_on_a_ray_of_its_own(clip, tmp_path):
    write(tmp_path, {"a.txt": FIRST_LINE})
    rows = [
        {"audio_filepath": str(clip), "text": FIRST_LINE, "offset": 0.0},
        {"id": "sub/a", "audio_filepath": str(clip), "text_filepath": "a.txt"},
        {"audio_filepath": "gone.wav", "text": FIRST_LINE},
    ]
    write(tmp_path, {"m.jsonl": "\n".join(map(json.dumps, rows))})
    args = ["align", tmp_path / "m.jsonl", "-o", tmp_path / "out", "--to", "srt", "--workers", 1]
    done = command("saidwhen.ray", *args, status=1)
    assert "2 aligned" in done.stderr
    assert "gone.wav" in done.stderr
    direct = command("saidwhen", "align", clip, tmp_path / "a.txt", "--to", "srt").stdout
    assert [(tmp_path / "out" / it).read_text() for it in ("clip.srt", "sub/a.srt")] == [direct] * 2

    write(tmp_path, {"m.jsonl": "\n".join(map(json.dumps, rows[:2]))})
    assert "0 aligned, 2 already done" in command("saidwhen.ray", *args).stderr


def test_a_model_that_cannot_be_loaded_stops_the_job(clip, tmp_path):
    write(tmp_path, {"m.csv": f"audio,text\n{clip},hello\n", "model/empty": ""})
    with pytest.raises((OSError, ValueError), match="config.json"):
        saidwhen.ray.align(tmp_path / "m.csv", tmp_path / "out", model=tmp_path / "model")


def test_folders_score_as_the_command_does_and_resume(tmp_path):
    sides = tmp_path / "ref", tmp_path / "hyp"
    write(sides[0], {f"d/{n}.txt": f"The red kite,\nnumber {n}" for n in range(40)})
    write(sides[1], {f"d/{n}.txt": "the red " + "bike " * (n % 3) for n in range(39)})
    write(sides[1], {"d/39.json": "{"})
    write(sides[0], {"unanswered.txt": "all lost"})
    with pytest.warns(UserWarning, match="unanswered"):
        run = saidwhen.ray.score(*sides, output=tmp_path / "out", ignore=["number"])
    direct = json.loads(
        command("saidwhen", "wer", *sides, "--json", "--ignore", "number", status=1).stdout
    )
    assert (run.wer, run.items) == (direct["wer"], direct["items"])
    assert len(run.failures) == 1
    assert "39.json" in (tmp_path / "out/failures.jsonl").read_text()

    (sides[1] / "d/39.json").rename(sides[1] / "d/39.txt")
    write(sides[1], {"d/0.txt": "the red kite 0"})
    before = {path: path.stat().st_mtime_ns for path in (tmp_path / "out/.parts").iterdir()}
    address = ray.get_runtime_context().gcs_address
    args = ["wer", *sides, "--ignore", "number"]
    with pytest.warns(UserWarning):
        run = saidwhen.ray.score(*sides, output=tmp_path / "out", ignore=["number"])
    assert sum(it.exists() and it.stat().st_mtime_ns == then for it, then in before.items()) == 19
    direct = json.loads(command("saidwhen", *args, "--json").stdout)
    assert run.items == direct["items"]

    done = command("saidwhen.ray", *args, "-o", tmp_path / "joined", "--address", address)
    assert f"WER {direct['wer']:.2%}" in done.stdout
    assert json.loads((tmp_path / "joined/score.json").read_text())["items"] == direct["items"]


def test_a_manifest_scores_words_and_files(tmp_path):
    rows = [
        {"id": "a", "text_filepath": "a.txt", "pred_text_filepath": "b.txt"},
        {"audio_filepath": "x.wav", "text": "one two", "pred_text": ""},
    ]
    write(
        tmp_path,
        {"a.txt": "red kite", "b.txt": "red bike", "m.json": "\n".join(map(json.dumps, rows))},
    )
    run = saidwhen.ray.score(tmp_path / "m.json", output=tmp_path / "out", workers=1)
    assert [(item["id"], item["errors"]) for item in run.items] == [("a", 1), ("x", 2)]
    assert run.wer == 0.75


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeff{"audio_filepath": "a.wav", "text": "red, kite"}\r\n\r\n'.encode(),
        b'My corpus\n\nAudio,Text\na.wav,"red, kite"\n,\n',
        b"Audio Filepath;TEXT\r\na.wav;red, kite\r\n",
        "path\tsentence\na.wav\tred, kite\n".encode("utf-16"),
    ],
)
def test_manifests_are_read_as_they_are_saved(tmp_path, saved):
    (tmp_path / "m").write_bytes(saved)
    [row] = read_manifest(tmp_path / "m")
    assert (row.path("audio_filepath"), row.text("text")) == (tmp_path / "a.wav", "red, kite")


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("audio,text\n/a/x.wav,one\n/b/X.wav,two\n", "m:3: line 2 is also called"),
        ("id,audio,text\n../x,x.wav,one\n", "m:2: .* outside"),
        ("audio,text\nx.wav,x.txt\n", "m:2: .*text_filepath"),
        ("audio,text\nx.wav,one, two\n", "m:2: 3 cells"),
        ("audio,text_filepath\nx.wav,x.txt\ny.wav,out/x.json\n", "m:2: .*also an input"),
        ('{"audio": "x.wav", "text": "one", "offset": 10}', "m:1: .*part-way"),
        ('{"audio": "x.wav", "text": "one"}\n{"audio"', "m:2: "),
        ("", "no rows"),
    ],
)
def test_a_doubtful_manifest_is_refused_by_line(tmp_path, manifest, cause):
    write(tmp_path, {"m": manifest})
    with pytest.raises(ValueError, match=cause):
        saidwhen.ray.align(tmp_path / "m", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_pool_fills_the_cluster():
    sizes = [Pool().fit(9, may_grow=False), Pool().fit(1, may_grow=False)]
    assert sizes == [(2, 1), (1, 2)]
    assert [Pool(workers=5).fit(9, may_grow=it) for it in (False, True)] == [(2, 1), (5, 1)]
    with pytest.raises(ValueError, match="no node has 3 CPUs"):
        Pool(threads=3).fit(9, may_grow=False)
