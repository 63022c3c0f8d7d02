# Penstock on one node, with MinIO sending its events to Kafka, and Prometheus and Grafana. See docs/how-to/load-from-kafka.md.
# The passwords come from a file named .env in this folder. Every port is published on loopback only.
services:
  penstock:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    environment:
      PENSTOCK_TOKEN: ${PENSTOCK_TOKEN:?Make the file .env as docs/how-to/load-from-kafka.md shows}
      MINIO_READER_SECRET: ${MINIO_READER_SECRET:?Make the file .env as docs/how-to/load-from-kafka.md shows}
    volumes:
      # The folder, since a file that is mounted by itself does not show an edit that is saved by a rename.
      - ./penstock:/etc/penstock:ro
      - penstock:/var/lib/penstock
    # Native libraries are unpacked here.
    tmpfs: ["/tmp:exec,mode=1777,size=512m"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1536m
    stop_grace_period: 30s
    restart: unless-stopped
    ports: ["127.0.0.1:8470:8470"]
    depends_on:
      minio-setup: {condition: service_completed_successfully}

  kafka:
    image: apache/kafka:3.9.1
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 15s
      timeout: 15s
      start_period: 60s
    restart: unless-stopped

  kafka-setup:
    image: apache/kafka:3.9.1
    command: >-
      /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:9092
      --create --if-not-exists --topic bucket-events --partitions 6
    depends_on:
      kafka: {condition: service_healthy}

  minio:
    image: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
    command: server /data --console-address :9001
    environment:
      MINIO_ROOT_USER: admin
      MINIO_ROOT_PASSWORD: ${ADMIN_PASSWORD:?Make the file .env as docs/how-to/load-from-kafka.md shows}
      MINIO_UPDATE: "off"
      MINIO_NOTIFY_KAFKA_ENABLE_PENSTOCK: "on"
      MINIO_NOTIFY_KAFKA_BROKERS_PENSTOCK: kafka:9092
      MINIO_NOTIFY_KAFKA_TOPIC_PENSTOCK: bucket-events
      # Keeps events while Kafka is down.
      MINIO_NOTIFY_KAFKA_QUEUE_DIR_PENSTOCK: /events
    volumes: ["minio:/data", "minio-events:/events"]
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 5s
      timeout: 5s
      start_period: 30s
    restart: unless-stopped
    ports: ["127.0.0.1:9000:9000", "127.0.0.1:9001:9001"]
    depends_on:
      kafka-setup: {condition: service_completed_successfully}

  minio-setup:
    image: quay.io/minio/mc:RELEASE.2025-08-13T08-35-41Z
    entrypoint: [sh, /setup/setup.sh]
    environment:
      MC_HOST_minio: http://admin:${ADMIN_PASSWORD}@minio:9000
      MINIO_READER_SECRET: ${MINIO_READER_SECRET}
    volumes: ["./minio:/setup:ro", "../../examples:/examples:ro"]
    depends_on:
      minio: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../../dashboards:/dashboards:ro
      - prometheus:/prometheus
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${ADMIN_PASSWORD}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/penstock.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/penstock.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/penstock.yml:ro
      - ../../dashboards:/dashboards:ro
      - grafana:/var/lib/grafana
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]

volumes:
  penstock:
  kafka:
  minio:
  minio-events:
  prometheus:
  grafana:
