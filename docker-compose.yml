# Nightshift on one machine. Fill in .env first: see .env.example and docs/deployment.md.
name: nightshift

x-logging: &logging
  driver: local # rotates, which Docker's default does not

x-nightshift: &nightshift
  build:
    context: .
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging

x-database: &database
  DATABASE_URL: postgres://nightshift:${NIGHTSHIFT_DB_PASSWORD:?set it in .env}@postgres:5432/nightshift?sslmode=disable

x-process: &process
  <<: *nightshift
  restart: unless-stopped
  env_file: [.env]
  environment:
    <<: *database
    NIGHTSHIFT_ENCRYPTION_KEY: ${NIGHTSHIFT_ENCRYPTION_KEY:?set it in .env}
    NIGHTSHIFT_TEMPORAL_UI_URL: ${NIGHTSHIFT_TEMPORAL_UI_URL:-http://localhost:8233}
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: nightshift
    # An HTTPS_PROXY in .env must not apply to Temporal, or to a model on this machine.
    NO_PROXY: temporal,host.docker.internal,${NO_PROXY:-}
    # .env holds these too, and Nightshift has no use for them.
    POSTGRES_PASSWORD: ""
    TEMPORAL_DB_PASSWORD: ""
  # Lets OPENAI_BASE_URL name a model on this machine. Docker Desktop has the name already, and Linux needs this line.
  extra_hosts: ["host.docker.internal:host-gateway"]
  networks: [backend, outside]
  depends_on:
    migrate: {condition: service_completed_successfully}
    temporal-namespace: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, /usr/local/bin/nightshift, probe]
    interval: 10s
    timeout: 5s
    start_period: 60s

services:
  api:
    <<: *process
    command: [api]
    ports: ["${NIGHTSHIFT_PUBLISH:-8080}:8080"]
    stop_grace_period: 30s

  worker:
    <<: *process
    command: [worker]
    # Past NIGHTSHIFT_SHUTDOWN_SECONDS, so that a tool call that was sent can return. An idle worker stops at once.
    stop_grace_period: 660s

  migrate:
    <<: *nightshift
    command: [migrate]
    environment: *database
    networks: [backend]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  postgres:
    image: postgres:17.11-bookworm
    restart: unless-stopped
    # Each Nightshift process opens up to 19 connections, and each of Temporal's four services up to 30.
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      NIGHTSHIFT_DB_PASSWORD: ${NIGHTSHIFT_DB_PASSWORD:?set it in .env}
      TEMPORAL_DB_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/compose/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    networks: [backend]
    logging: *logging
    healthcheck:
      # By TCP, because the server that runs databases.sql listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 3s
      start_period: 60s

  temporal-schema:
    image: temporalio/admin-tools:1.32.1
    environment:
      SQL_PLUGIN: postgres12_pgx
      SQL_HOST: postgres
      SQL_PORT: "5432"
      SQL_USER: temporal
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    entrypoint: [sh, -ec]
    command:
      - |
        bring_up_to_date() {
          temporal-sql-tool --database "$$1" setup-schema --version 0.0
          temporal-sql-tool --database "$$1" update-schema --schema-dir "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        bring_up_to_date temporal temporal
        bring_up_to_date temporal_visibility visibility
    networks: [backend]
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.32.1
    restart: unless-stopped
    environment:
      DB: postgres12_pgx
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
      LOG_LEVEL: warn
    volumes:
      - ./deploy/compose/temporal.yaml:/etc/temporal/dynamic.yaml:ro
    networks: [backend]
    logging: *logging
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 3s
      start_period: 120s

  temporal-namespace:
    image: temporalio/admin-tools:1.32.1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -c]
    command:
      - |
        for try in $$(seq 60); do
          temporal operator namespace describe --namespace nightshift ||
            temporal operator namespace create --namespace nightshift --retention 168h
          temporal operator search-attribute create --namespace nightshift \
            --name NightshiftProject --type Keyword --name NightshiftAgent --type Keyword --name NightshiftSource --type Keyword && exit
          sleep 2
        done
        exit 1
    networks: [backend]
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    image: temporalio/ui:2.55.0
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: nightshift
      # It has no login, so it is read-only and on this machine's loopback.
      TEMPORAL_DISABLE_WRITE_ACTIONS: "true"
      TEMPORAL_DISABLE_NEWS_FETCH: "true"
    ports: ["127.0.0.1:8233:8080"]
    networks: [backend, outside]
    logging: *logging
    depends_on:
      temporal-namespace: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
      interval: 10s
      start_period: 30s

networks:
  backend: {internal: true}
  outside: {}

volumes:
  postgres: {}
