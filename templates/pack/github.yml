name: fairmark
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - @INSTALL@
      - name: Get fairmark
        run: @GET@
      - name: Run the public checks
        run: ./fairmark check --format github
