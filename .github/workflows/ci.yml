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
    # Debian, because on Ubuntu Chromium is a snap.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: apt-get update && apt-get install --yes python3-dev python3-venv
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Test the kernels on this processor
        run: cargo test --locked -p saidwhen-dp-align -p saidwhen-forced-align -p saidwhen-whisper-dtw -p saidwhen-conformance
      - run: cargo build --release --locked --package saidwhen
      - run: target/release/saidwhen wer examples/ref.txt examples/hyp.txt
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - uses: actions/upload-artifact@v4
        with:
          name: saidwhen-${{ matrix.os }}
          path: |
            dist/*.whl
            target/release/saidwhen
            target/release/saidwhen.exe
