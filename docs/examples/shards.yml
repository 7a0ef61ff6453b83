# For the staff's private repository, which holds the spec, the download and a Linux binary of fairmark.
name: grade the class
on: workflow_dispatch
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Exit code 3 says that some mark is withheld. The shard is whole all the same.
      - run: ./fairmark grade lab1 --class download.zip --shard ${{ matrix.index }}/4 --out shard || [ $? = 3 ]
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.index }}
          path: shard
  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: shards
      - run: ./fairmark merge shards/* --out marks
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: marks
          path: marks
