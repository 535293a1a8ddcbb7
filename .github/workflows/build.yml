# Tests on Linux, Windows and macOS. On a tag it also builds the program, the wheels and the JavaScript package, and
# keeps them as the run's artifacts. It publishes nothing.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked
      - name: The same digests in the processor's vector lanes
        run: cargo test --locked --release --no-default-features --test determinism

  program-and-wheel:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # A program that is built on an older Linux also runs on newer ones.
        system: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the program
        run: |
          cargo install --locked --path . --root installed --target-dir target
          installed/bin/cushionlab verify recordings/break.json
          mkdir built
          cp LICENSE installed/bin
          # An artifact forgets that a file can be run, and an archive does not.
          tar -czf "built/cushionlab-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C installed/bin .
      - name: Build the wheel
        run: |
          python -m pip install "maturin>=1.9,<2"
          cd src/embed/python
          maturin build --release --out "$GITHUB_WORKSPACE/built"
      - name: Try the wheel
        run: |
          python -m pip install built/*.whl
          python src/embed/python/example.py
      - uses: actions/upload-artifact@v5
        with:
          name: cushionlab-${{ runner.os }}-${{ runner.arch }}
          path: built

  javascript:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: "22"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm pack
        working-directory: src/embed/js
      - uses: actions/upload-artifact@v5
        with:
          name: cushionlab-javascript
          path: src/embed/js/cushionlab-*.tgz
