# This workflow passes actionlint, but has not been run on GitHub: the tests have never met macOS or Windows.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/git-easylink/models
            ~/.cache/git-easylink-ci
          key: ${{ runner.os }}-${{ hashFiles('.ci/run', 'internal/embed/source.go') }}
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            models: ~/Library/Caches/git-easylink/models
          - os: windows-latest
            models: ~/AppData/Local/git-easylink/models
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/cache@v5
        with:
          path: ${{ matrix.models }}
          key: ${{ runner.os }}-${{ hashFiles('internal/embed/source.go') }}
      - run: go test ./...
