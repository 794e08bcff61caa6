# Tests and packages Ozforge for each system. A tag such as v0.1.0 also makes a draft release of the packages.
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

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    # Ubuntu has Chromium only as a snap, so the tests get Debian.
    container: ${{ startsWith(matrix.os, 'ubuntu') && 'rust:1.95-bookworm' || '' }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: runner.os == 'Linux'
        uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: runner.os == 'Linux'
        name: Lints and every test
        run: .ci/run
      - if: runner.os != 'Linux'
        name: The libraries' tests and the command line's, which need no X server
        run: |
          cargo test --locked --no-fail-fast --workspace --exclude ozforge-tests
          cargo test --locked --workspace --test product -- cli:: cli_monsters:: typed_paths::

  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since the program needs the C library that it is built with or a newer one.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - if: github.ref_type == 'tag'
        name: The tag names the program's version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: packaging/build
      - name: The unpacked program makes, checks and proves a game
        run: |
          checkout=$PWD
          cd "$(mktemp -d)"
          case $RUNNER_OS in
            Windows) unzip -q "$checkout"/dist/*.zip ;;
            *) tar -xzf "$checkout"/dist/*.tar.gz ;;
          esac
          program=$(find . -type f \( -name ozforge.exe -o -path '*/bin/ozforge' -o -path '*/MacOS/ozforge' \))
          "$checkout/packaging/try" "$program"
      - uses: actions/upload-artifact@v4
        with:
          name: ozforge-${{ runner.os }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cd dist
          sha256sum ozforge* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --title "Ozforge $GITHUB_REF_NAME" ./*
