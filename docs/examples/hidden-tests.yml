# For the staff's private repository, which holds the spec and a Linux binary of fairmark.
name: grade a student
on:
  workflow_dispatch:
    inputs:
      student:
        description: The student's login. Their repository is lab1-LOGIN.
        required: true
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          path: course
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ github.repository_owner }}/lab1-${{ inputs.student }}
          token: ${{ secrets.READ_STUDENT_REPOSITORIES }}
          path: hand-in
          persist-credentials: false
      - run: course/fairmark grade course/lab1 hand-in --out marks --format github
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: marks
          path: marks
