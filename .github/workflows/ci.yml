name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci
      - run: npm run lint
      - run: npm test
      - run: npm run test:runtimes
        if: runner.os != 'Windows'

  build:
    name: build (${{ matrix.platform }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: "almalinux:8" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "node:20-alpine" }
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, image: "almalinux:8" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: "node:20-alpine" }
          # With a static C runtime, users need no Visual C++ redistributable.
          - { platform: win32-x64-msvc, runner: windows-2025, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      # Not a container job: actions do not run in Alpine on arm64.
      - name: Build and try, in a container
        if: matrix.image
        env:
          IMAGE: ${{ matrix.image }}
        run: docker run --rm --init -v "$PWD:/source" -w /source "$IMAGE" sh .github/build-linux.sh
      - name: Build and try
        if: ${{ !matrix.image }}
        env:
          RUSTFLAGS: ${{ matrix.flags }}
        shell: bash
        run: |
          node scripts/build.js
          node __test__/runtimes/smoke.mjs
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: native/${{ matrix.platform }}/
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          pattern: "{darwin,linux,win32}-*"
          path: native/
      - run: npm run pack:release
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/npm/
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, pack]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: npm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: target/npm/
      - run: sh ../../.github/publish.sh
        working-directory: target/npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
