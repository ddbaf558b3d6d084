# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

# The releases of PHP that are tested beside the system's. The model follows the last.
# shellcheck disable=SC2034
php_releases=(7.4.27 8.1.5 8.5.9)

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

# For CMAKE_PREFIX_PATH. It exists only if install_boost had to unpack the headers.
boost_prefix=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/boost/usr

# Debian's versions of Boost exclude each other, so beside another one the headers are only unpacked.
install_boost() {
  local package=libboost1.81-dev
  if ! command -v apt-get >/dev/null || [[ ! -e /usr/include/boost/version.hpp ]] || is_installed "$package"; then
    install_packages "$package"
  elif [[ ! -d $boost_prefix ]]; then
    echo "Another version of Boost is installed and stays." >&2
    unpack_packages "${boost_prefix%/usr}" "$package"
  fi
}

# unpack_packages FOLDER NAME...: makes FOLDER/usr of packages that cannot be installed without removing others.
unpack_packages() {
  [[ ! -d $1/usr ]] || return 0
  echo "Unpacking ${*:2} into $1" >&2
  rm -rf "$1"
  mkdir -p "$1"
  (
    cd "$1" &&
      { apt-get -qq download "${@:2}" || { as_root apt-get -qq update && apt-get -qq download "${@:2}"; }; } &&
      printf '%s\0' ./*.deb | xargs -0 -I{} dpkg-deb --extract {} unpacked &&
      mv unpacked/usr usr &&
      rm -r unpacked ./*.deb
  ) >&2 || exit 2
}

# install_from_conda PACKAGE PREFIX: installs it from conda-forge, unless it is there or micromamba is not.
install_from_conda() {
  if [[ ! -d $2/bin ]] && command -v micromamba >/dev/null; then
    echo "Installing $1 from conda-forge into $2" >&2
    micromamba create --yes --quiet --prefix "$2" --channel conda-forge "$1" >&2
  fi
}
