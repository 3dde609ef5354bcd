name: Site

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: site

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: sudo apt-get update && sudo apt-get install -y clang llvm
      - run: rustup update stable && rustup default stable
      - run: tools/build-site
        env:
          ROLLBOOK_PROGRAM_URL: ${{ github.server_url }}/${{ github.repository }}/releases/latest
      - run: cargo build --locked --profile test && node --test tests/builds/npm.test.js
      - uses: actions/upload-artifact@v4
        with:
          name: npm-package
          path: target/npm
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
