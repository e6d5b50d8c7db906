# Shared by scripts/run, scripts/test and .ci/run. Each step costs next to nothing once it is done.
# VOICECHECK_PYTHON chooses the interpreter, and VOICECHECK_VENV the environment's folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${VOICECHECK_VENV:-$root/.venv}

# What Qt's X11 plug-in and PortAudio need beyond a minimal system.
app_packages=(libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libportaudio2 libxcb-cursor0
  libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0 fonts-dejavu-core)

# Debian and Ubuntu only: on macOS the Python packages include their own libraries.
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

# Every Python 3 on the PATH or under pyenv, whose shims answer only for the versions in use.
installed_pythons() {
  type -aP python3 python3.{11..19} || true
  compgen -G "${PYENV_ROOT:-$HOME/.pyenv}/versions/3.1[1-9]*/bin/python3" || true
}

# Those that voicecheck installs on, oldest first.
supported_pythons() {
  local python minor
  installed_pythons | while read -r python; do
    if minor=$("$python" "$root/scripts/check_python.py" 2>/dev/null); then
      echo "$minor $python"
    fi
  done | sort -s -n -k 1,1 | cut -d ' ' -f 2-
}

choose_python() {
  local python=${VOICECHECK_PYTHON:-$(supported_pythons | sed -n 1p)}
  if ! "${python:-python3}" "$root/scripts/check_python.py" >/dev/null; then
    echo "No suitable Python was found; see \"Where it runs\" in README.md." >&2
    return 1
  fi
  echo "$python"
}

make_venv() {
  local python
  python=$(choose_python)
  if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    install_system_packages "python3.$("$python" "$root/scripts/check_python.py")-venv"
  fi
  "$python" -m venv --clear "$venv"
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
  wanted="$root ${VOICECHECK_PYTHON:-} $(cat "$root/pyproject.toml" "$root"/scripts/{setup.sh,constraints*.txt} | cksum)"
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return 0
  "$@"
  echo "$wanted" >"$stamp"
}

venv_is_usable() {
  local minor
  minor=$("$venv/bin/python" "$root/scripts/check_python.py") &&
    [[ $minor == $("${VOICECHECK_PYTHON:-$venv/bin/python}" "$root/scripts/check_python.py") ]] &&
    "$venv/bin/python" -m pip --version
}

has_font_for() { [[ $(fc-list ":lang=$1" 2>/dev/null) ]]; }

set_up_app() {
  venv_is_usable >/dev/null 2>&1 || make_venv
  # Names and notes may be Japanese, Korean or Chinese. Most desktops have a font for them.
  has_font_for ja && has_font_for ko || app_packages+=(fonts-noto-cjk)
  install_system_packages "${app_packages[@]}" ||
    echo "Without those packages scoring works, but the window and sound may not." >&2
  echo "Installing Python packages into $venv" >&2
  install_pinned --requirement "$root/scripts/constraints.txt" --editable "$root"
}
