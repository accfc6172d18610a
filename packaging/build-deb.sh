#!/usr/bin/env bash
# Builds the Debian package, and runs its self-test where there is no network.
# Usage: packaging/build-deb.sh [tools] [freeze] [package] [check]    (default: all)
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"

# What Qt's libraries are linked with must be here to be copied, or to be tested with.
packages=(binutils xvfb xauth fonts-liberation python3.11 libpython3.11 libdbus-1-3 libegl1 libfontconfig1 libgl1
    libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0)
dpkg --status "${packages[@]}" >/dev/null 2>&1 ||
    fail "Run: apt-get install --no-install-recommends ${packages[*]}"
need "Install it as its makers describe." uv

work=$build/debian
frozen=$work/frozen/Leafwise
architecture=$(dpkg --print-architecture)
package=$dist/leafwise_${version}_$architecture.deb

stage_tools() {
    [[ -x $work/venv/bin/python ]] || uv venv --quiet --clear --python /usr/bin/python3.11 "$work/venv"
    install_libraries --python "$work/venv"
}

stage_freeze() {
    "$work/venv/bin/python" -m PyInstaller --noconfirm --log-level WARN \
        --workpath "$work/pyinstaller" --distpath "$work/frozen" "$root/pyinstaller.spec"
}

stage_package() {
    local tree=$work/tree parts=$root/packaging/debian share=$work/tree/usr/share
    rm -rf "$tree"
    mkdir -p "$tree"/{DEBIAN,opt,usr/bin}
    cp -a "$frozen" "$tree/opt/leafwise"
    ln -s ../../opt/leafwise/leafwise "$tree/usr/bin/leafwise"
    install -D -m 644 -t "$share/applications" "$parts/leafwise.desktop"
    install -D -m 644 -t "$share/mime/packages" "$parts/leafwise.xml"
    install -D -m 644 -t "$share/icons/hicolor/scalable/apps" "$root/resources/leafwise_resources/icons/leafwise.svg"
    install -D -m 644 "$root/LICENSE" "$share/doc/leafwise/copyright"
    ln -s ../../../../opt/leafwise/_internal/licences "$share/doc/leafwise/licences"
    sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@KILOBYTES@/$(du -sk "$tree" | cut -f1)/" \
        -e "s/@GLIBC@/$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)/" "$parts/control" >"$tree/DEBIAN/control"
    chmod -R u+w,go-w,a+rX "$tree"
    dpkg-deb --root-owner-group -Zzstd -z9 --build "$tree" "$package" >/dev/null
    rm -rf "$tree"
    check_size "$package"
}

stage_check() {
    local place="$work/check/Büro 化学"
    rm -rf "$work/check"
    mkdir -p "$place/home"
    dpkg-deb --extract "$package" "$place"
    # A new network namespace has no interface but a loopback that is down.
    env -i HOME="$place/home" PATH=/usr/bin:/bin LC_ALL=C.UTF-8 unshare --map-root-user --net \
        xvfb-run --auto-servernum "$place/usr/bin/leafwise" self-test
    rm -rf "$work/check"
}

run_stages "tools freeze package check" "$@"
