name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist/*.tar.gz

  # Each wheel is built from the sdist, which shows that the sdist is whole. pyproject.toml says how they are tested.
  compiled:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-24.04, build: "manylinux_x86_64"}
          - {os: ubuntu-24.04, build: "musllinux_x86_64"}
          - {os: ubuntu-24.04-arm, build: "manylinux_aarch64"}
          - {os: ubuntu-24.04-arm, build: "musllinux_aarch64"}
          - {os: macos-15-intel, build: "macosx_x86_64"}
          - {os: macos-15, build: "macosx_arm64"}
          - {os: windows-2025, build: "win_amd64"}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v7
        with:
          name: sdist
      - run: python -m pip install "cibuildwheel>=3.2"
      - run: python -m cibuildwheel shapeshift-*.tar.gz --output-dir wheelhouse
        env:
          CIBW_BUILD: cp3{11,12,13,14,14t,15,15t}-${{ matrix.build }}
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ strategy.job-index }}
          path: wheelhouse/*.whl

  pure:
    needs: sdist
    runs-on: ubuntu-24.04
    env:
      SHAPESHIFT_PURE: "1"
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v7
        with:
          name: sdist
      - run: |
          mkdir source
          tar -xzf shapeshift-*.tar.gz -C source --strip-components 1
          python -m pip install --upgrade pip
          python -m pip wheel ./source --no-deps --wheel-dir wheelhouse
          python -m pip install wheelhouse/*.whl --group source/pyproject.toml:wheel-test
          python source/tests/installed.py
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-pure
          path: wheelhouse/*.whl
