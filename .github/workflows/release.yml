# On a tag such as v0.3.0: builds the Python wheels, the source distribution, the `peglab` program and
# the page, tries each, and attaches them to the tag's GitHub release. Nothing goes to a registry.
# Started by hand on a branch, it builds and tries them, and makes no release.
#
# A job waits a day for a runner that has been retired. So runners go by `-latest` where there is such
# a name, and Intel Macs are built for on Apple silicon.
name: release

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
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-latest
          - runner: ubuntu-24.04-arm
          - runner: macos-latest
            target: universal2-apple-darwin
          - runner: windows-latest
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      # The oldest Python that the wheel is for.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Try it in an empty folder
        run: |
          python -m pip install dist/*.whl
          cd "$(mktemp -d)"
          python -c "import peglab"
          peglab run keltch
          test -s results/keltch/sweep.png
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: dtolnay/rust-toolchain@stable
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Build from it, and try that in an empty folder
        run: |
          python -m pip install dist/*.tar.gz
          cd "$(mktemp -d)"
          peglab run keltch
          test -s results/keltch/sweep.png
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  program:
    strategy:
      fail-fast: false
      matrix:
        # The containers have an old glibc, so that the program also runs on a cluster's Linux.
        include:
          - platform: linux-x86_64
            target: x86_64-unknown-linux-gnu
            runner: ubuntu-latest
            container: quay.io/pypa/manylinux_2_28_x86_64
          - platform: linux-arm64
            target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - platform: macos-arm64
            target: aarch64-apple-darwin
            runner: macos-latest
          # It is tried under Rosetta.
          - platform: macos-x86_64
            target: x86_64-apple-darwin
            runner: macos-latest
          - platform: windows-x86_64
            target: x86_64-pc-windows-msvc
            runner: windows-latest
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      FOLDER: peglab-${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      PROGRAM: peglab${{ startsWith(matrix.platform, 'windows') && '.exe' || '' }}
      # So that Windows needs no Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - name: Build
        run: |
          cargo build --release --locked --package peglab --bin peglab --target "$TARGET"
          mkdir "$FOLDER"
          cp "target/$TARGET/release/$PROGRAM" README.md LICENSE NOTICE "$FOLDER"
      - name: Try it in an empty folder
        run: |
          program=$PWD/$FOLDER/$PROGRAM
          cd "$(mktemp -d)"
          "$program" run keltch
          test -s results/keltch/sweep.png
      - name: Pack
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$FOLDER.zip" "$FOLDER"
          else
            tar -czf "dist/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: program-${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - run: web/build
      - name: Try it in two browsers, beside the program
        run: |
          cargo build --locked
          CHROMIUM=$(command -v google-chrome) FIREFOX=$(command -v firefox) npm --prefix web test
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: web/dist/peglab.html
          if-no-files-found: error

  release:
    # A platform that fails holds back only its own files, which running its job again attaches.
    if: >-
      !cancelled() && github.ref_type == 'tag' &&
      needs.sdist.result == 'success' && needs.page.result == 'success'
    needs: [wheel, sdist, program, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Attach everything to the release
        working-directory: dist
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          if ! gh release view "$GITHUB_REF_NAME" >/dev/null; then
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          fi
          gh release upload "$GITHUB_REF_NAME" --clobber ./*
