"""Running a cloner from the window."""

import sys

import psutil
from driving import verdict_of
from helpers import READY

from voicecheck.gui.generate.dialog import GenerateDialog


def test_generate_and_closing_in_mid_work(user, bare, demo_folder):
    def run(name, code):
        dialog = GenerateDialog(user.window, user.model)
        dialog.name.setText(name)
        dialog.target.setText(f'"{sys.executable}" -c "{code}" {{id}} {{output}}')
        dialog.accept()

    user.open(bare.root, "clones")
    made = f"'{demo_folder}/clones/{READY}/' + sys.argv[1] + '.wav'"
    run("copy", f"import shutil, sys; shutil.copy({made}, sys.argv[2])")
    user.told("Made 8 clips")
    user.until(lambda: verdict_of(user, "copy") == "ready")
    run("stuck", "import time; time.sleep(99)")
    worker = psutil.Process(user.model.backend.process.pid)
    user.until(worker.children)
    (cloner,) = worker.children()
    user.window.close()
    assert not cloner.is_running()
