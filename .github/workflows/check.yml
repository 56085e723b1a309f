name: Check

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.11" }
          - { system: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
      - run: make check-launcher

  dependencies:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make check-wheels check-lowest

  zip:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
      - run: make dist
      - uses: actions/upload-artifact@v4
        with:
          name: windows-zip
          path: dist/*.zip

  windows:
    needs: zip
    runs-on: windows-latest
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: windows-zip
          path: dist
      - run: python -m distribution.check_windows
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      # The other tests need POSIX signals, permissions or terminals.
      - run: python -m pytest -n auto tests/rules tests/exchange tests/lab tests/text tests/test_cases.py

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [tests, dependencies, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows-zip
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" ./*.zip --clobber
