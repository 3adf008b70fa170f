name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    name: .ci/${{ matrix.script }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [run, full]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: .ci/${{ matrix.script }}
