name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The script installs Debian's packages, and Ubuntu has Chromium only as a snap.
    container: rust:1.95-trixie
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: .ci/run

  binaries:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linked statically, so that it runs on systems far older than the runner.
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl, suffix: "" }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: macos-latest, target: aarch64-apple-darwin, suffix: "" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # The binary must run where no C runtime is installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 test --locked --target "$TARGET"
      - run: cargo +1.95 build --locked --release --target "$TARGET"
      - run: cp "target/$TARGET/release/caponier$SUFFIX" "caponier-$TARGET$SUFFIX"
      - run: ./"caponier-$TARGET$SUFFIX" bench
      - uses: actions/upload-artifact@v6
        with:
          name: caponier-${{ matrix.target }}
          path: caponier-${{ matrix.target }}${{ matrix.suffix }}

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [check, binaries]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" caponier-* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
