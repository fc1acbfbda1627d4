# shellcheck shell=bash
# What the scripts beside this file share. It leaves the shell in the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# shellcheck disable=SC2034  # for the scripts that source this one
build_packages=(
    binutils ca-certificates cmake g++ ninja-build pkg-config libboost-context-dev libboost-graph-dev libcli11-dev
    libdw-dev libelf-dev libffi-dev libfmt-dev libhwy-dev libsystemc-dev libxxhash-dev nlohmann-json3-dev
    zlib1g-dev
)

# Installs those of the Debian packages that are missing.
need() {
    local missing=() package as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "warning: no apt-get; make sure that you have the equivalents of: ${missing[*]}" >&2
        return 0
    fi
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The first argument says whether the tests are wanted: ON or OFF.
build() {
    local generator=()
    [[ -f build/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S . -B build "${generator[@]}" -DAICSIM_TESTS="$1" >/dev/null
    cmake --build build --parallel "$(nproc)"
}
