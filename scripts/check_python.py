"""Print this Python's minor version if the pinned packages have wheels for it, or else say why not.

The bounds are those of the wheels of PySide6, ONNX Runtime and piper-tts.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST = 11, 14
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}
OLDEST_MACOS = 14


def obstacle():
    """Why voicecheck cannot be installed with this Python, or None."""
    machine = platform.machine()
    if not (3, OLDEST) <= sys.version_info[:2] <= (3, NEWEST):
        return f"it needs Python 3.{OLDEST} to 3.{NEWEST}"
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "it needs the ordinary CPython, not a free-threaded one or PyPy"
    if sys.platform == "darwin":
        if machine != "arm64" or int(platform.mac_ver()[0].split(".")[0]) < OLDEST_MACOS:
            return f"it needs macOS {OLDEST_MACOS} or newer, and a Python built for Apple silicon"
    elif sys.platform == "linux":
        if machine not in OLDEST_GLIBC:
            return "it needs an x86-64 or 64-bit Arm processor"
        library, version = platform.libc_ver()
        if library != "glibc" or tuple(map(int, version.split("."))) < OLDEST_GLIBC[machine]:
            return "it needs glibc {}.{} or newer".format(*OLDEST_GLIBC[machine])
    return None


if __name__ == "__main__":
    if reason := obstacle():
        sys.exit(f"voicecheck cannot be installed with {sys.executable}: {reason}.")
    print(sys.version_info.minor)
