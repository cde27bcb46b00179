name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # These do not fit into the hour of .ci/run.
  targets:
    strategy:
      fail-fast: false
      matrix:
        command:
          - platforms gcc-O0 gcc-native clang clang-22 i686 wasm wasm-simd
          - platforms aarch64 armhf riscv64 ppc64le s390x windows
          - crossplay
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: SAMESTEP_WERROR=ON SAMESTEP_UNITY=ON ./dev ${{ matrix.command }}

  # Each system's own compiler has to give the golden hashes, and so the same ones as the others.
  hashes:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, programs: build}
          - {os: macos-latest, programs: build}
          - {os: windows-latest, programs: build/Release}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: cmake -B build -DSAMESTEP_SYSTEM_LIBRARIES=OFF -DSAMESTEP_TESTS=OFF -DSAMESTEP_BENCHMARKS=OFF
      - run: cmake --build build --config Release --parallel 3 --target samestep platform_probe
      - run: python tests/platforms/compare.py ${{ matrix.programs }}
