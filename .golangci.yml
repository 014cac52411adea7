version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, exhaustive, misspell, nolintlint, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    exhaustive:
      # A switch is checked if it is marked exhaustive:enforce.
      explicit-exhaustive-switch: true
    misspell:
      ignore-rules: [cancelled, cancelling]
    depguard:
      # The layers of docs/architecture.md.
      rules:
        # Each of the first rules names a layer, and exempts the folders that may import it.
        assembly:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/internal/devstack/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/server, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/internal/config, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/internal/devstack, desc: imports point toward core}
        # The API, the console and the CLI.
        interfaces:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/api/**", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/api, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/internal/console, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/internal/cli, desc: imports point toward core}
        # The code that talks to Temporal, or that Temporal runs.
        temporal-side:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/dispatch/**", "!**/worker/**", "!**/activities/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/dispatch, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/worker, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/activities, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/workflows, desc: imports point toward core}
        # The use cases.
        app:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/api/**", "!**/internal/console/**", "!**/internal/app/**"]
          list-mode: lax
          allow: [github.com/nightshift-agents/nightshift/internal/app/view, github.com/nightshift-agents/nightshift/internal/app/spec]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal/app, desc: imports point toward core}
        # What a worker does. Only the server puts it to use.
        work:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal/engine/runner, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/internal/engine/delivery, desc: imports point toward core}
            - {pkg: github.com/nightshift-agents/nightshift/internal/engine/scheduler, desc: imports point toward core}
        # The rest of the engine, which stands between the store and its users.
        engine:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/dispatch/**", "!**/internal/app/**", "!**/internal/engine/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal/engine, desc: imports point toward core}
        # The store.
        store-users:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/dispatch/**", "!**/api/**", "!**/internal/console/**", "!**/internal/app/**", "!**/internal/engine/**", "!**/internal/medcodes/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal/store, desc: imports point toward core}
        # The agent loop.
        agent-users:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/internal/engine/runner/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal/agent, desc: imports point toward core}
        # The code-research agent.
        medcodes:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/api/**", "!**/internal/medcodes/**"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal/medcodes, desc: the rest works without it}
        # Temporal itself.
        temporal:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/dispatch/**", "!**/worker/**", "!**/activities/**", "!**/workflows/**", "!**/internal/config/**", "!**/internal/platform/cron/**", "!**/internal/devstack/**"]
          deny:
            - {pkg: go.temporal.io, desc: only the Temporal side knows Temporal}
        # PostgreSQL itself.
        sql:
          files: ["$all", "!$test", "!**/cmd/**", "!**/server/**", "!**/bench/**", "!**/e2e/**", "!**/internal/store/**", "!**/internal/platform/bus/**", "!**/internal/medcodes/**", "!**/internal/devstack/**"]
          deny:
            - {pkg: github.com/jackc/pgx, desc: SQL belongs in the store}
        # The remaining rules list all that a package may import.
        workflows:
          list-mode: strict
          files: ["**/workflows/**", "!$test"]
          allow:
            - $gostd
            - github.com/google/uuid
            - go.temporal.io/api/enums
            - go.temporal.io/sdk/temporal
            - go.temporal.io/sdk/workflow
            - github.com/nightshift-agents/nightshift/internal/core
        # The store announces nothing and counts nothing.
        store:
          list-mode: strict
          files: ["**/internal/store/**", "!$test"]
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/jackc
            - github.com/nightshift-agents/nightshift/internal/core
            - github.com/nightshift-agents/nightshift/internal/platform/seal
            - github.com/nightshift-agents/nightshift/internal/tool/guard
        # The loop knows no Temporal, no SQL and no provider.
        agent:
          list-mode: strict
          files: ["**/internal/agent/**", "!$test"]
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/kljensen/snowball
            - github.com/nightshift-agents/nightshift/internal/core
            - github.com/nightshift-agents/nightshift/internal/model$
            - github.com/nightshift-agents/nightshift/internal/tool/guard
            - github.com/nightshift-agents/nightshift/internal/platform/schema
        # A rerun's toolbox has nothing to send a call with.
        rerun:
          list-mode: strict
          files: ["**/internal/tool/rerun/**", "!$test"]
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/nightshift-agents/nightshift/internal/core
            - github.com/nightshift-agents/nightshift/internal/platform/schema
            - github.com/nightshift-agents/nightshift/internal/app/view
            - github.com/nightshift-agents/nightshift/internal/tool/guard
          deny:
            - {pkg: net, desc: a rerun sends nothing}
        # The vocabulary does no I/O.
        core:
          list-mode: strict
          files: ["**/internal/core/**", "!$test"]
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/shopspring/decimal
        sdk:
          files: ["**/sdk/**", "!$test"]
          deny:
            - {pkg: github.com/nightshift-agents/nightshift/internal, desc: the SDK stands alone}
formatters:
  enable: [gofmt]
