# shellcheck shell=bash
# What the build scripts share. Downloads and unfinished work are kept in build/, results in dist/.
set -euo pipefail
export LC_ALL=C.UTF-8

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
mkdir -p "$root/build" "$root/dist"
build=$(cd -P "$root/build" && pwd)
dist=$root/dist
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$root/engine/leafwise/__init__.py")
most_bytes=150000000

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# need "HOW TO GET THEM" PROGRAM...
need() {
    local program
    for program in "${@:2}"; do
        command -v "$program" >/dev/null || fail "$program is missing. $1"
    done
}

# Installs the pinned libraries and PyInstaller. The arguments tell uv where.
install_libraries() {
    uv pip install --quiet --only-binary :all: --requirements "$root/pyproject.toml" --extra package \
        --constraints "$root/constraints.txt" "$@"
}

check_size() {
    local bytes
    bytes=$(stat -c %s "$1")
    echo "$(basename "$1"): $((bytes / 1000000)) MB"
    ((bytes <= most_bytes)) || fail "That is more than $((most_bytes / 1000000)) MB."
}

# run_stages "ALL STAGES" [CHOSEN]...
run_stages() {
    local stage chosen=${*:2}
    for stage in $chosen; do
        [[ " $1 " == *" $stage "* ]] || fail "There is no stage named $stage. Choose from: $1."
    done
    for stage in ${chosen:-$1}; do
        echo "== $stage (at $SECONDS s)"
        "stage_$stage"
    done
    echo "== done (at $SECONDS s)"
}
