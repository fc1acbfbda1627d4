# Copy to .github/workflows/. It expects aicsim as a submodule at third_party/aicsim, and kernels under kernels/.
name: aicsim

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  AICSIM: third_party/aicsim
  AICSIM_CACHE: .aicsim-cache

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v5
        with:
          submodules: true
      - id: aicsim
        run: echo "revision=$(git -c safe.directory='*' rev-parse "HEAD:$AICSIM")" >>"$GITHUB_OUTPUT"
      - id: built
        uses: actions/cache@v5
        with:
          path: ${{ env.AICSIM }}/build
          key: aicsim-build-${{ steps.aicsim.outputs.revision }}
      - run: |
          "$AICSIM/tools/scripts/build" ${{ steps.built.outputs.cache-hit == 'true' && '--packages' || '' }}

      # Results are keyed by content, so any earlier cache helps.
      - uses: actions/cache@v5
        with:
          path: ${{ env.AICSIM_CACHE }}
          key: aicsim-results-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: aicsim-results-${{ matrix.shard }}-
      # A shard fails only if it writes no report: the verdict is the next job's.
      - name: Check the kernels
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          "$AICSIM/build/bin/aicsim" check kernels --shard "$SHARD/$SHARDS" --json "shard-$SHARD.json" ||
            test -s "shard-$SHARD.json"
      - uses: actions/upload-artifact@v6
        with:
          name: aicsim-shard-${{ matrix.shard }}
          path: shard-*.json

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v5
        with:
          submodules: true
      - id: aicsim
        run: echo "revision=$(git -c safe.directory='*' rev-parse "HEAD:$AICSIM")" >>"$GITHUB_OUTPUT"
      - id: built
        uses: actions/cache/restore@v5
        with:
          path: ${{ env.AICSIM }}/build
          key: aicsim-build-${{ steps.aicsim.outputs.revision }}
      - run: |
          "$AICSIM/tools/scripts/build" ${{ steps.built.outputs.cache-hit == 'true' && '--packages' || '' }}

      - uses: actions/download-artifact@v7
        with:
          pattern: aicsim-shard-*
          merge-multiple: true
      # Add --baseline aicsim-baseline.json to fail only on what is new.
      - name: Judge
        run: |
          "$AICSIM/build/bin/aicsim" merge shard-*.json --sarif aicsim.sarif --junit aicsim.xml
      - if: ${{ !cancelled() && hashFiles('aicsim.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: aicsim.sarif
          category: aicsim
