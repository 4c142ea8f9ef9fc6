name: test

on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install hunker
        run: cargo install --locked --git "${HUNKER_GIT:?set the repository variable HUNKER_GIT}" hunker
        env:
          HUNKER_GIT: ${{ vars.HUNKER_GIT }}
      - run: hunker test
      - run: make
      - uses: actions/upload-artifact@v4
        with:
          name: disk
          path: game.adf
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failed-frames
          path: |
            **/*.actual.png
            **/*.diff.png
