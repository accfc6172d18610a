# Builds and tests the installers on the three systems. A tag such as v1.2.3 also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    outputs:
      number: ${{ steps.read.outputs.number }}
    steps:
      - uses: actions/checkout@v4
      - id: read
        name: Read the version, which a tag must match
        run: |
          number=$(PYTHONPATH=engine python3 -c "import leafwise; print(leafwise.__version__)")
          [[ $GITHUB_REF_TYPE != tag || $GITHUB_REF_NAME == "v$number" ]]
          echo "number=$number" >>"$GITHUB_OUTPUT"

  windows:
    needs: version
    runs-on: windows-2022
    env:
      VERSION: ${{ needs.version.outputs.number }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --only-binary ":all:" --constraint constraints.txt --editable ".[package]"
      - run: pyinstaller --noconfirm --distpath build/frozen pyinstaller.spec
      - run: choco install nsis --yes --no-progress
      - name: Make the installer and the portable ZIP
        shell: pwsh
        run: |
          New-Item -ItemType Directory -Force dist
          Compress-Archive build\frozen\Leafwise "dist\Leafwise-Portable-$env:VERSION.zip"
          & "${env:ProgramFiles(x86)}\NSIS\makensis.exe" "/DVERSION=$env:VERSION" `
            "/DFROZEN=$PWD\build\frozen\Leafwise" "/DICON=$PWD\build\pyinstaller\leafwise.ico" `
            "/DOUT=$PWD\dist\Leafwise-Setup-$env:VERSION.exe" packaging\windows\installer.nsi
      - name: Install it, and run the self-test
        shell: pwsh
        run: |
          Start-Process "dist\Leafwise-Setup-$env:VERSION.exe" -ArgumentList /S -Wait
          & "$env:LOCALAPPDATA\Programs\Leafwise\leafwise-cli.exe" self-test
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/Leafwise-*

  debian:
    needs: version
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The self-test's network namespace needs this.
      options: --privileged
    steps:
      - name: Install the build's tools
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git binutils xvfb xauth \
            fonts-liberation python3.11 libpython3.11 libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: packaging/build-deb.sh
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: dist/*.deb

  macos:
    needs: version
    runs-on: macos-14
    env:
      VERSION: ${{ needs.version.outputs.number }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --only-binary ":all:" --constraint constraints.txt --editable ".[package]"
      - run: pyinstaller --noconfirm --distpath build/frozen pyinstaller.spec
      - run: build/frozen/Leafwise.app/Contents/MacOS/leafwise self-test
      - name: Make the disk image
        run: |
          mkdir -p dist build/image
          mv build/frozen/Leafwise.app build/image/
          ln -s /Applications build/image/Applications
          hdiutil create -volname Leafwise -srcfolder build/image -format ULMO "dist/Leafwise-$VERSION-arm64.dmg"
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.dmg

  draft:
    if: github.ref_type == 'tag'
    needs: [windows, debian, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          [[ -z $(find . -type f -size +150000000c) ]]
          sha256sum -- [Ll]eafwise* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- [Ll]eafwise* SHA256SUMS
