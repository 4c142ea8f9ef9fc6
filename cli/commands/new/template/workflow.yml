name: test

on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - name: Install hunker
        run: cargo install --locked --git "${HUNKER_GIT:?set the repository variable HUNKER_GIT}" hunker
        env:
          HUNKER_GIT: ${{ vars.HUNKER_GIT }}
      - run: hunker test
      - run: make
      - uses: actions/upload-artifact@v7
        with:
          name: disk
          path: game.adf
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: failed-frames
          path: |
            **/*.actual.png
            **/*.diff.png
