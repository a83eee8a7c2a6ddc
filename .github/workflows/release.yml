# A version tag builds the wheels, tries each on its own system, and drafts a release with them.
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
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build for an old glibc
        if: runner.os == 'Linux'
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2014"
      - name: Build as pip does
        if: runner.os != 'Linux'
        run: pip wheel . --wheel-dir dist --config-settings build-args=--locked
      - name: Run the tour through Jupyter
        run: |
          pip install dist/*.whl nbclient
          jupyter execute notebooks/tour.ipynb
      # `verify` alone would pass another version's pictures.
      - name: Hold this system's outputs against the saved ones, byte for byte
        run: |
          stackbook verify notebooks/*.ipynb
          for notebook in notebooks/*.ipynb; do stackbook exec "$notebook" -o "$notebook"; done
          git diff --exit-code --stat notebooks
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
