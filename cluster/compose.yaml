# One machine, with the stores as servers:
#   docker compose -f cluster/compose.yaml up                       everything; the API is at 127.0.0.1:8000
#   docker compose -f cluster/compose.yaml up opensearch qdrant     the stores alone
# Nothing here has a password, so every port is published on loopback only.
name: hopscout

services:
  hopscout:
    build:
      context: ..
      dockerfile: cluster/Dockerfile
      args: {DEVICE: cpu}
    command: [serve, --host, 0.0.0.0, --allow-unauthenticated]
    init: true
    shm_size: 1gb  # Ray's object store
    stop_grace_period: 60s
    environment:
      HOPSCOUT_TEXT__URL: http://opensearch:9200
      HOPSCOUT_VECTORS__URL: http://qdrant:6333
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["models:/home/hopscout/.cache"]
    depends_on:
      opensearch: {condition: service_healthy}
      qdrant: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8000/readyz"]
      start_period: 10m  # the first start downloads and prepares the models

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    ulimits:
      nofile: 65536
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["text:/usr/share/opensearch/data"]
    healthcheck:
      test: [CMD, curl, -fsS, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]
      interval: 10s
      start_period: 3m

  qdrant:
    image: qdrant/qdrant:v1.21.0
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
      QDRANT__SERVICE__ENABLE_CORS: "false"  # or any web page could read it through the published port
    ports: ["127.0.0.1:6333:6333"]
    volumes: ["vectors:/qdrant/storage"]
    healthcheck:
      test: [CMD, bash, -c, ": > /dev/tcp/127.0.0.1/6333"]  # the image has no HTTP client
      interval: 10s
      start_period: 1m

volumes:
  models:
  text:
  vectors:
