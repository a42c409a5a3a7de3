# docker compose up --build --scale worker=2
#
# PostgreSQL has no network. The app and the workers reach it through a shared
# socket, so there is no port to expose and no password to keep.

x-basislab: &basislab
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://basislab@/basislab?host=/var/run/postgresql
  volumes:
    - socket:/var/run/postgresql
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: basislab
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - data:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, which the image's first-start server does not answer.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, basislab]
      interval: 2s
      retries: 30

  app:
    <<: *basislab
    command: [serve, --open, --workers, "0"]
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s

  worker:
    <<: *basislab
    command: [worker]

volumes:
  data:
  socket:
