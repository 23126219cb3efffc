"""Tests that hold the binary to independent tools."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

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
