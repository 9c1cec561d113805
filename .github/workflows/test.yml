name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ['20.19']
        include:
          - { os: ubuntu-latest, node: '24' }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      UNPROMPTED_TEST_EDITOR: desktop
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - if: runner.os == 'Linux'
        run: xvfb-run -a -s '-screen 0 1600x1000x24' npm test
      - if: runner.os != 'Linux'
        run: npm test
      - if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: screenshots-${{ matrix.os }}-${{ matrix.node }}
          path: test-results/
