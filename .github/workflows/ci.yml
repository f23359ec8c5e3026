name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  all:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
  conda:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      ZKSIM_STRICT: "yes"
    steps:
      - uses: actions/checkout@v4
      - uses: conda-incubator/setup-miniconda@v3
        with:
          miniforge-version: latest
      - run: ./run conda test
        shell: bash -el {0}
