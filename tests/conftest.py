"""Tests that hold the binary to independent tools."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sounds import SENTENCE, ffmpeg

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ.get("SAIDWHEN_BINARY", ROOT / "target/debug/saidwhen")).resolve()


@pytest.fixture(scope="session")
def run(binary):
    """Runs saidwhen, asserts its exit status, and returns the finished process."""

    def run(*args, status=0, **options):
        command = [binary, *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def corpus():
    if "SAIDWHEN_CORPUS" not in os.environ:
        pytest.skip("needs SAIDWHEN_CORPUS")
    return Path(os.environ["SAIDWHEN_CORPUS"]).resolve()


@pytest.fixture(scope="session")
def program():
    """Finds an oracle on the path, where `.ci/setup` puts it."""
    return lambda name: shutil.which(name) or pytest.fail(f"needs {name}")


@pytest.fixture(scope="session")
def dump(binary):
    """Reaches the `acoustic` crate through its example of that name."""

    def dump(*args, fails=None, text=False, piped=None, **environment):
        command = [binary.parent / "examples/dump", *map(str, args)]
        env = os.environ | {name: str(value) for name, value in environment.items()}
        done = subprocess.run(command, capture_output=True, check=False, env=env, input=piped)
        assert done.returncode == (2 if fails else 0), done.stderr.decode()
        assert not fails or fails in done.stderr.decode()
        return done.stdout.decode() if text else np.frombuffer(done.stdout, np.float32).copy()

    return dump


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "150", "-w", folder / "raw.wav", SENTENCE], check=True
    )
    ffmpeg("-i", folder / "raw.wav", "-ar", 16000, folder / "speech.wav")
    return folder / "speech.wav"
