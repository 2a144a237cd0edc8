# PostgreSQL, an active and a standby server, a proxy and two workers. docs/deploy.md explains it.
name: loopboard

x-loopboard: &loopboard
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  # Agents leave processes behind, and something has to reap them.
  init: true
  # A server exits when it loses PostgreSQL, and comes back as a standby.
  restart: unless-stopped
  stop_grace_period: 1m

x-database: &database
  LOOPBOARD_DATABASE_URL: postgresql://loopboard:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/loopboard

x-server: &server
  <<: *loopboard
  environment:
    <<: *database
    LOOPBOARD_PUBLIC_URL: ${LOOPBOARD_PUBLIC_URL:?Set it in deploy/.env}
    LOOPBOARD_OWNER_TOKEN: ${LOOPBOARD_OWNER_TOKEN:?Set it in deploy/.env}
    # An agent that ran here could read the database's password.
    LOOPBOARD_WORKERS_ONLY: "1"
  depends_on:
    postgres:
      condition: service_healthy

x-worker: &worker
  <<: *loopboard
  environment:
    LOOPBOARD_DATABASE_URL: postgresql://loopboard_worker:${LOOPBOARD_WORKER_PASSWORD:?Set it in deploy/.env}@postgres/loopboard
  # Docker's default profiles forbid the namespaces and the /proc that the sandbox needs. To keep those profiles,
  # delete these lines and put LOOPBOARD_SANDBOX=off in worker.env. Turns on one worker can then reach each other.
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
  cap_drop: [ALL]
  # The runners' keys, such as ANTHROPIC_API_KEY.
  env_file:
    - path: worker.env
      required: false
  depends_on:
    worker-role:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: loopboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, loopboard]
      interval: 2s
      retries: 30

  server-a:
    <<: *server
    volumes:
      - server-a:/data
      - artifacts:/data/artifacts

  server-b:
    <<: *server
    volumes:
      - server-b:/data
      - artifacts:/data/artifacts

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      LOOPBOARD_PUBLIC_URL: ${LOOPBOARD_PUBLIC_URL:?Set it in deploy/.env}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [server-a, server-b]
    # It passes once a server is active, and so has made the queue.
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:4870/api/v1/health"]
      interval: 2s
      retries: 60

  worker-role:
    <<: *loopboard
    restart: "no"
    command: [worker-role]
    environment:
      <<: *database
      LOOPBOARD_WORKER_PASSWORD: ${LOOPBOARD_WORKER_PASSWORD:?Set it in deploy/.env}
    depends_on:
      proxy:
        condition: service_healthy

  worker-1:
    <<: *worker
    command: [worker, --server, "http://proxy:4870", --data, /data, --name, worker-1]
    volumes:
      - worker-1:/data

  worker-2:
    <<: *worker
    command: [worker, --server, "http://proxy:4870", --data, /data, --name, worker-2]
    volumes:
      - worker-2:/data

volumes:
  postgres:
  certificates:
  artifacts:
  server-a:
  server-b:
  worker-1:
  worker-2:
