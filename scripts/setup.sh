# Shared by scripts/run and scripts/test. Each step costs next to nothing once it is done.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

# What Qt's X11 plug-in and PortAudio need beyond a minimal system.
app_packages=(libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libportaudio2 libxcb-cursor0
  libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0 fonts-dejavu-core)

# Debian and Ubuntu only: on macOS the Python packages bring their own libraries.
install_system_packages() {
  command -v apt-get >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
  for package in "$@"; do
    # Newer releases add t64 to some names.
    grep -qxE "installed $package(t64)?" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing system packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

make_venv() {
  local python
  for python in python3.11 python3 python3.12 python3.13; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
      install_system_packages "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    "$python" -m venv --clear "$venv"
    return
  done
  echo "voicecheck needs Python 3.11 or newer." >&2
  return 1
}

# The pinned lists are complete, so --no-deps is safe. It keeps out torch, which two packages
# ask for and voicecheck never imports.
install_pinned() {
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps "$@" >&2
}

# Runs the rest of the line, unless it has succeeded since the files that decide it last changed.
once() {
  local stamp=$venv/.$1 wanted
  shift
  wanted="$root $(cat "$root/pyproject.toml" "$root"/scripts/{setup.sh,constraints*.txt} | cksum)"
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return 0
  "$@"
  echo "$wanted" >"$stamp"
}

set_up_app() {
  "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  install_system_packages "${app_packages[@]}" ||
    echo "Without those packages scoring works, but the window and sound may not." >&2
  echo "Installing Python packages into $venv" >&2
  install_pinned --requirement "$root/scripts/constraints.txt" --editable "$root"
}
