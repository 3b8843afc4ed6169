# Copy to .github/workflows/pictures.yml. It checks a suite in four shards, and merges them into one report.
# For your own renderer's screenshots, draw them first and use "regress compare goldens shots" in place of "regress check".
name: pictures

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  REGRESS: github.com/regress/regress/cmd/regress@latest # better, the version that made your goldens

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install "$REGRESS"
      - name: Check
        env:
          INDEX: ${{ matrix.shard }}
          COUNT: ${{ strategy.job-total }}
        # Status 1 is a difference, which the merge reports.
        run: regress check --shard "$INDEX/$COUNT" --report "out/shards/$INDEX" --pending out/pending || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: out
          overwrite: true
          retention-days: 1

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install "$REGRESS"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: out
          merge-multiple: true
      - name: Merge
        run: regress report out/shards/* --report out/report --junit out/report/junit.xml --markdown summary.md
      - name: Summarize
        if: ${{ !cancelled() && hashFiles('summary.md') != '' }}
        run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
      # Unpack this as out/ in your checkout, and the report's approve commands work there.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: pictures
          path: |
            out
            !out/shards
          overwrite: true
