# echo "EYEWEB_DB_PASSWORD=$(openssl rand -hex 24)" > .env
# docker compose up --build --scale worker=4
# The web service then prints the link that creates the first account. See docs/deployment.md.

name: eyeweb

x-eyeweb: &eyeweb
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    DATABASE_URL: postgres://eyeweb:${EYEWEB_DB_PASSWORD:?choose one and put it in .env}@postgres/eyeweb
    REDIS_URL: redis://:${EYEWEB_DB_PASSWORD}@redis/0
  env_file:
    - {path: .env, required: false}

services:
  # Also runs the sweeper, which sends again the chunks of lost workers.
  web:
    <<: *eyeweb
    command: [eyeweb, serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    ports: ["${EYEWEB_LISTEN:-127.0.0.1:8000}:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *eyeweb
    command: [eyeweb, worker]
    deploy: {replicas: 2}
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD, eyeweb, manage, check_worker]
      interval: 60s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: [database:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: eyeweb
      POSTGRES_PASSWORD: ${EYEWEB_DB_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, eyeweb]
      interval: 5s

  # It keeps nothing on disk: the database knows what is still to do.
  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${EYEWEB_DB_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${EYEWEB_DB_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  database:
