"""The package as a whole: its command, its stubs, and how it lives with threads and signals."""

import multiprocessing
import random
import signal
import subprocess
import sys
import threading

import pytest
import saidwhen


def python(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def test_the_command_runs_and_passes_on_its_status():
    assert python("-m", "saidwhen", "--version").stdout == f"saidwhen {saidwhen.__version__}\n"
    assert python("-m", "saidwhen", "wer", "no such", "files").returncode == 2


def test_the_stubs_match_the_module(tmp_path):
    checked = python("-m", "mypy.stubtest", "saidwhen._native", cwd=tmp_path)
    assert checked.returncode == 0, checked.stdout


def test_scoring_text_imports_no_other_package():
    script = (
        "import saidwhen, sys; saidwhen.wer('a', 'b'); print({'numpy', 'torch'} & {*sys.modules})"
    )
    assert python("-c", script).stdout == "set()\n"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_can_score():
    pair = (["a b", "c d"], ["a b", "c"])
    assert saidwhen.wer(*pair) == 0.25
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(saidwhen.wer, pair).get(timeout=60) == 0.25


def test_other_threads_run_meanwhile():
    rng = random.Random(0)
    texts = ["".join(rng.choices("abcd", k=30_000)) for _ in "rh"]
    order, started = [], threading.Event()
    other = threading.Thread(target=lambda: started.wait() and order.append("other"))
    interval = sys.getswitchinterval()
    # The lock now changes hands only when it is given up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        started.set()
        for _ in range(100):
            if not order:
                saidwhen.cer(*texts)
        order.append("this")
    finally:
        sys.setswitchinterval(interval)
    assert order[0] == "other"


def test_ctrl_c_interrupts_and_leaves_the_package_usable():
    script = """if True:
        import saidwhen, signal, threading
        saidwhen.set_threads(1)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        endless = ["ab" * 200_000] * 100_000, ["cd" * 200_000] * 100_000
        threading.Timer(0.5, print, ["started"], {"flush": True}).start()
        try:
            saidwhen.cer(*endless)
        except KeyboardInterrupt:
            print(saidwhen.wer(["a", "b"], ["a", "c"]))
    """
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            assert child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "0.5\n"
        finally:
            child.kill()
