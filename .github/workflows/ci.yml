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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          # The upgrade test builds an earlier release from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          package-manager-cache: false
      # On Ubuntu, .ci/run installs what is missing by itself.
      - name: Install the programs that the tests run
        if: runner.os == 'macOS'
        run: |
          brew install tmux fish
          echo 'AIQ_TEST_BROWSER=/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' >>"$GITHUB_ENV"
      - name: Let the vendors' sandboxes make user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
