"""How the command behaves as a process: signals, pipes, full disks and colour."""

import os
import pty
import signal
import subprocess
import time

import pytest


@pytest.fixture
def texts(tmp_path):
    """A pair with enough items that its report takes a while to write."""
    for name, word in (("ref.txt", "kite"), ("hyp.txt", "bite")):
        (tmp_path / name).write_text("".join(f"u-{i} red {word}\n" for i in range(100_000)))
    return [tmp_path / "ref.txt", tmp_path / "hyp.txt"]


def test_ctrl_c_in_mid_write_keeps_the_old_output_and_leaves_nothing_else(binary, texts, tmp_path):
    output = tmp_path / "out" / "score.json"
    output.parent.mkdir()
    output.write_text("old")
    with subprocess.Popen([binary, "wer", *texts, "-o", output]) as process:
        while len(os.listdir(output.parent)) == 1 and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
    assert os.listdir(output.parent) == [output.name]
    # On a busy machine the write may have finished first.
    text = output.read_text()
    assert (text, process.returncode) == ("old", -signal.SIGINT) or text.rstrip().endswith("}")


def test_a_closed_pipe_is_quiet(binary, texts):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([binary, "wer", *texts, "--align"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error(binary):
    with open("/dev/full", "w") as full:
        done = subprocess.run([binary, "distance", "a", "b"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert b"No space left" in done.stderr


@pytest.mark.parametrize(("setting", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_unless_it_declines(binary, tmp_path, setting, is_coloured):
    (tmp_path / "ref").write_text("red kite")
    (tmp_path / "hyp").write_text("red bite")
    reader, terminal = pty.openpty()
    command = [binary, "wer", "ref", "hyp", "--align"]
    environment = {"TERM": "xterm", **setting}
    subprocess.run(command, cwd=tmp_path, stdout=terminal, env=environment, check=True)
    assert (b"\x1b[" in os.read(reader, 65536)) == is_coloured


def test_every_command_has_examples_and_completions(run):
    listed = run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = {line.split()[0] for line in listed.splitlines() if line[2] != " "} - {"help"}
    assert {"align", "wer", "utr"} <= commands
    script = run("completions", "bash").stdout
    for command in commands:
        assert f"saidwhen {command} " in run(command, "--help").stdout.split("Example")[1]
        assert f"saidwhen,{command})" in script
