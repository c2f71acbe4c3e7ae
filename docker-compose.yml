# `docker compose up` serves https://localhost. For a real address, see docs/administrators.md.
name: neglectweb

services:
  # Makes this site's own random secrets at the first start, and keeps them in a volume.
  secrets:
    image: postgres:17
    network_mode: none
    volumes:
      - secrets:/secrets
      - ./deploy/secrets.sh:/secrets.sh:ro
    working_dir: /secrets
    entrypoint: [sh, /secrets.sh]

  db:
    image: postgres:17
    restart: unless-stopped
    # By default PostgreSQL logs the statements that fail and the values in them.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_PASSWORD_FILE: /docker-entrypoint-initdb.d/database-password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/docker-entrypoint-initdb.d:ro # where the image finds first-start.sql
    networks: [records]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, neglectweb]
      interval: 5s
      start_period: 60s
    depends_on:
      secrets: { condition: service_completed_successfully }

  web:
    build: .
    restart: unless-stopped
    environment:
      NEGLECTWEB_URL: ${NEGLECTWEB_URL:-https://localhost}
      NEGLECTWEB_SECRET_KEY_FILE: /secrets/secret-key
      DATABASE_URL_FILE: /secrets/database-url
      # These come from the .env file beside this one.
      NEGLECTWEB_TIME_ZONE:
      NEGLECTWEB_SECOND_FACTOR:
      NEGLECTWEB_OIDC_ISSUER:
      NEGLECTWEB_OIDC_CLIENT_ID:
      NEGLECTWEB_OIDC_CLIENT_SECRET:
      NEGLECTWEB_OIDC_NAME:
      NEGLECTWEB_OIDC_TRUST_EMAIL:
    volumes:
      - secrets:/secrets:ro
    networks: [default, records]
    stop_grace_period: 35s # gunicorn gives the requests in hand 30 s to finish
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')
      interval: 10s
      timeout: 8s
      start_period: 60s
    depends_on:
      db: { condition: service_healthy }

  proxy:
    image: caddy:2
    restart: unless-stopped
    # Caddy would take a / at the end of the address to mean the first page alone.
    command: [sh, -c, 'NEGLECTWEB_URL=$${NEGLECTWEB_URL%/} exec caddy run --config /etc/caddy/Caddyfile']
    environment:
      NEGLECTWEB_URL: ${NEGLECTWEB_URL:-https://localhost}
      NEGLECTWEB_TLS: ${NEGLECTWEB_TLS:-internal}
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy:/etc/caddy:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s
    depends_on:
      web: { condition: service_healthy }

networks:
  records:
    internal: true

volumes:
  database:
  secrets:
  certificates:
