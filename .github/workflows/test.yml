name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: make ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        target:
          - test
          - test-full PART=rtl
          - test-full PART=host
          - test-full PART=c
          - test-full PART=emulators
          - test-full PART=scripts
          - test-full PART=synth
    runs-on: ubuntu-24.04
    container:
      image: debian:12 # what `make setup` installs its packages from
      options: --init # reaps the processes that tests leave behind
    timeout-minutes: 90
    env:
      LANG: C.UTF-8
    steps:
      # Before the checkout, which without git is a download and not a repository.
      - name: Install what make setup needs
        run: |
          apt-get -q update
          apt-get -qy --no-install-recommends install ca-certificates git make python3 python3-dev python3-venv zstd
          git config --system --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Restore the tools
        uses: actions/cache@v4
        with:
          path: |
            .venv
            .tools
          key: tools-${{ hashFiles('pyproject.toml', 'scripts/setup/*', 'sw_host/cruet/toolchain/tools.py') }}
      # Each build holds a hash of its sources, so one from an earlier commit is safe to start from.
      - name: Restore the builds
        uses: actions/cache@v4
        with:
          path: build
          key: build-${{ strategy.job-index }}-${{ github.sha }}
          restore-keys: build-${{ strategy.job-index }}-
      - run: rm -rf build/junit build/bench-runs
      - run: make ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: junit-${{ strategy.job-index }}
          path: build/junit/
