#!/usr/bin/env bash
# Builds the Windows installer and the portable ZIP on Debian 12, under Wine, and tests both.
# Usage: packaging/build-windows.sh [tools] [freeze] [installer] [portable] [check]    (default: all)
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/common.sh"

need "Run: apt-get install --no-install-recommends wine wine64 nsis binutils-mingw-w64-x86-64 xvfb xauth \
fonts-liberation zip unzip" wine wineserver makensis x86_64-w64-mingw32-ld xvfb-run zip unzip
need "Install uv and micromamba as their makers describe." uv micromamba
[[ -n ${DISPLAY:-} ]] || exec xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" "$0" "$@"

python_version=3.11.16
icu_version=78.3
work=$build/windows
python=$work/python
frozen=$work/frozen/Leafwise
installer=$dist/Leafwise-Setup-$version.exe
portable=$dist/Leafwise-Portable-$version.zip

export WINEARCH=win64 WINEDEBUG=-all
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b"

# Windows programs get pipes, since Wine cannot hand them a terminal or a log file as it is.
windows() { wine "$@" </dev/null 2>&1 | sed -u '/wine32\|multiarch needs\|dpkg --add-architecture/d'; }
windows_path() { echo "Z:${1//\//\\}"; }

conda_packages() {
    micromamba create --yes --quiet --root-prefix "$work/conda" --platform win-64 \
        --override-channels --channel conda-forge --prefix "$@"
}

# Windows 10 has three libraries that Wine 8 lacks in whole or in part. These go into Wine only.
make_stand_ins() (
    mkdir -p "$work/stand-ins" && cd "$work/stand-ins"
    local major=${icu_version%.*} library
    conda_packages "$work/icu" --no-deps "icu=$icu_version"
    cp "$work/icu/Library/bin/icu"{uc,dt}"$major.dll" "$python/ucrtbase.dll" .
    x86_64-w64-mingw32-objdump -p "$python/Lib/site-packages/PySide6/Qt6Core.dll" |
        awk -v major="$major" 'BEGIN { print "EXPORTS" }
            /DLL Name:/ { wanted = /icuuc/ }
            wanted && $3 ~ /^(u_|ucnv_|UCNV_)/ { print $3 " = icuuc" major "." $3 "_" major }' >icuuc.def
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >bcryptprimitives.def
    x86_64-w64-mingw32-as -o nothing.o /dev/null
    for library in icuuc bcryptprimitives; do
        x86_64-w64-mingw32-ld --shared --entry 0 -o "$library.dll" nothing.o "$library.def"
    done
)

# Makes $1 a Windows 10 on which nothing has been installed, and the one that programs run in.
fresh_windows() {
    export WINEPREFIX=$work/$1
    rm -rf "$WINEPREFIX"
    cp -a "$work/wine-blank" "$WINEPREFIX"
}

stage_tools() {
    local wanted
    wanted="$python_version $icu_version $(wine --version 2>/dev/null) $(cksum <"$root/constraints.txt")"
    if [[ $(cat "$work/ready" 2>/dev/null) != "$wanted" ]]; then
        rm -rf "${work:?}"/{ready,python,icu,stand-ins,wine-blank}
        conda_packages "$python" "python=$python_version"
    fi
    install_libraries --python-version "${python_version%.*}" --python-platform x86_64-pc-windows-msvc \
        --link-mode copy --target "$python/Lib/site-packages"
    [[ ! -f $work/ready ]] || return 0
    make_stand_ins
    export WINEPREFIX=$work/wine-blank
    windows wineboot --init
    windows winecfg -v win10
    wineserver --wait
    cp "$work"/stand-ins/*.dll "$WINEPREFIX/drive_c/windows/system32/"
    echo "$wanted" >"$work/ready"
}

stage_freeze() {
    fresh_windows wine-build
    WINEPATH=$(windows_path "$python/Library/bin") windows "$python/python.exe" -m PyInstaller --noconfirm \
        --log-level WARN --workpath "$(windows_path "$work/pyinstaller")" \
        --distpath "$(windows_path "$work/frozen")" "$(windows_path "$root/pyinstaller.spec")"
    wineserver --wait
}

stage_installer() {
    makensis -V2 -WX -DTARGET=amd64-unicode "-DVERSION=$version" "-DFROZEN=$frozen" "-DOUT=$installer" \
        "-DICON=$work/pyinstaller/pyinstaller/leafwise.ico" "$root/packaging/windows/installer.nsi"
    check_size "$installer"
}

stage_portable() {
    rm -f "$portable"
    (cd "$frozen/.." && zip --quiet --recurse-paths "$portable" Leafwise)
    check_size "$portable"
}

stage_check() {
    fresh_windows wine-check
    local installed stick="$WINEPREFIX/drive_c/Clé USB 化学"
    installed=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/Programs/Leafwise
    windows "$installer" /S
    windows "$installed/leafwise-cli.exe" self-test

    unzip -q "$portable" -d "$stick"
    diff --recursive --brief --exclude Uninstall.exe "$installed" "$stick/Leafwise"
    windows "$stick/Leafwise/leafwise-cli.exe" methods >/dev/null

    touch "$installed/mine.leafwise"
    windows "$installed/Uninstall.exe" /S
    wineserver --wait
    [[ $(ls -A "$installed") == mine.leafwise ]] || fail "The uninstaller must leave projects, and only those."
}

run_stages "tools freeze installer portable check" "$@"
