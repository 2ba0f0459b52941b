name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  list:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      checks: ${{ steps.list.outputs.checks }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: list
        run: |
          checks=$(bash .ci/run --list | jq -cnR '
            { linux: "ubuntu-24.04", macos: "macos-15", windows: "windows-2025" } as $runners
            | [inputs | split(" ") | { name: .[0], runner: $runners[.[1] | split(",")[]] }]')
          echo "checks=$checks" >>"$GITHUB_OUTPUT"

  check:
    name: ${{ matrix.name }} (${{ matrix.runner }})
    needs: list
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.list.outputs.checks) }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: mamba-org/setup-micromamba@v3
        if: runner.os == 'Linux'
      # Ubuntu keeps user namespaces from ordinary users, and the tests of confinement need them.
      - run: sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
        if: runner.os == 'Linux'
      - run: bash .ci/run "$CHECK"
        env:
          CHECK: ${{ matrix.name }}

  build:
    name: build (${{ matrix.platform }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm }
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          # With a static C runtime, users need no Visual C++ redistributable.
          - { platform: win32-x64-msvc, runner: windows-2025, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Build and try, with Zig
        if: runner.os == 'Linux'
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          npm run build:linux -- "$PLATFORM"
          mv target/platforms native
      - name: Build and try
        if: runner.os != 'Linux'
        env:
          RUSTFLAGS: ${{ matrix.flags }}
        run: |
          node scripts/build.js
          node __test__/runtimes/smoke.mjs
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: native/${{ matrix.platform }}/
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v8
        with:
          pattern: "{darwin,linux,win32}-*"
          path: native/
      - run: npm run pack:release -- --scope="${SCOPE,,}" --repository="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          SCOPE: ${{ vars.NPM_SCOPE || github.repository_owner }}
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: target/npm/
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [check, pack]
    runs-on: ubuntu-24.04
    # The script waits up to three hours for npm to scan the packages.
    timeout-minutes: 210
    environment: npm
    permissions:
      contents: read
      # npm trusts this workflow by its identity, so there is no token to keep.
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Node 24 brings an npm that can do so: 11.5.1 or later.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          check-latest: true
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: target/npm/
      - run: sh ../../.github/publish.sh "$GITHUB_REF_NAME"
        working-directory: target/npm
