# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# install_packages NAME...: installs those that are missing, saying so first. It never removes a package.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. This needs your system's equivalents of Debian's: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0

  echo "Installing with apt: ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that is needed.
  as_root apt-get -qq update >&2 || true
  if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends --no-remove \
    "${missing[@]}" >&2; then
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    exit 2
  fi
}
