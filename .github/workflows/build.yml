name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: .ci/run

  # The hashes of Linux on x86-64 must come out on the other systems too.
  hashes:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/golden native
        shell: bash

  crates:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo package --locked

  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64 }
          - { os: ubuntu-24.04, target: aarch64 }
          - { os: macos-14, target: universal2-apple-darwin }
          - { os: windows-2022, target: x64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --out dist
          manylinux: auto
      - name: Play a scene from the wheel
        if: matrix.target != 'aarch64'
        shell: bash
        run: |
          python -m pip install dist/*.whl
          python -I -c "import ressort; ressort.Scene('platformer').step(60)"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}-${{ matrix.target }}
          path: dist

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: scripts/test-web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site/pages
