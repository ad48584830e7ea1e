# Twins, a queue, a database and workers. docs/fleet.md says how to use it.
x-twinsmith: &twinsmith
  build: .
  init: true
  volumes: ["./examples:/project:ro"]

services:
  twins:
    <<: *twinsmith
    command: [serve, stripe, zendesk, postgres, --sql, fleet/orders.sql, --host, 0.0.0.0, --public-host, twins]
    environment:
      TWINSMITH_TOKEN: ${TWINSMITH_TOKEN:?Set it to a secret, as from `openssl rand -hex 16`}
      TWINSMITH_POSTGRES_SERVER: &database postgres://postgres:${TWINSMITH_PASSWORD:?Set it to a secret}@postgres/postgres
    ports: ["127.0.0.1:4010-4013:4010-4013"]
    depends_on:
      postgres: { condition: service_healthy }

  worker:
    <<: *twinsmith
    command: [worker, --, node, lost-answer/right.mjs]
    environment:
      TWINSMITH_QUEUE: redis://:${TWINSMITH_PASSWORD}@valkey:6379
      TWINSMITH_POSTGRES_SERVER: *database
    # A worker has no port to ask.
    healthcheck: { disable: true }
    restart: unless-stopped
    deploy: { replicas: 3 }
    depends_on:
      valkey: { condition: service_healthy }
      postgres: { condition: service_healthy }

  valkey:
    image: valkey/valkey:8-alpine
    command: [valkey-server, --appendonly, "yes", --maxmemory-policy, noeviction, --requirepass, "${TWINSMITH_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${TWINSMITH_PASSWORD}
    volumes: ["queue:/data"]
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 2s

  postgres:
    image: postgres:17-alpine
    command: [postgres, -c, fsync=off, -c, max_connections=400]
    environment:
      POSTGRES_PASSWORD: ${TWINSMITH_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s

volumes:
  queue:
