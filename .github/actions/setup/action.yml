name: Set up
description: Installs Node and Rust

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 20
    # Pinned, so that a new lint or a new linker default cannot stop a release.
    - shell: bash
      run: |
        rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt --no-self-update
        rustup default 1.95.0
