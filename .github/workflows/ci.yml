name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      # scripts/with-swift mounts a Debian 13 root.
      options: --privileged
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - run: swift build --package-path src/native/swift --configuration release
      - run: node scripts/test-swift.js
