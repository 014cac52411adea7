name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Let Chromium start its sandbox, whose user namespaces Ubuntu's AppArmor refuses
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Start the stack as docs/deployment.md says
        run: |
          deploy/compose/make-env
          docker compose up --build --detach --wait api worker temporal-ui
          docker compose exec -T api nightshift project create ci > /dev/null
          curl --fail http://localhost:8080/readyz
      - if: failure()
        run: docker compose logs
