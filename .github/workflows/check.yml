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
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
      - uses: mamba-org/setup-micromamba@v3
      - run: make check-launcher

  dependencies:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make check-wheels check-lowest

  zip:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v3
      - run: make dist
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v8
        with:
          name: windows-zip
          path: dist
      - run: python -m distribution.check_windows
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      # The other tests need POSIX signals, permissions or terminals.
      - run: python -m pytest -n auto tests/rules tests/exchange tests/lab tests/text tests/test_cases.py

  # In the repository's settings, Pages must have GitHub Actions as its source.
  site:
    if: github.ref == 'refs/heads/main'
    needs: tests
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: make site DOWNLOADS="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site
      - id: published
        uses: actions/deploy-pages@v5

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
      - uses: actions/download-artifact@v8
        with:
          name: windows-zip
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" ./*.zip --clobber
