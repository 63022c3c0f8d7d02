# From the top of a checkout or of an unpacked release:
#   docker build --file deploy/docker/Dockerfile --tag penstock .

FROM eclipse-temurin:17-jdk-noble AS build
WORKDIR /source
COPY . .
# In a checkout, the launcher builds the jar on first use.
RUN --mount=type=cache,target=/root/.m2 \
    bin/penstock --version \
    && mkdir /release \
    && cp -R bin LICENSE /release \
    && if [ -d cli ]; then cd cli/target; fi \
    && cp -R penstock.jar lib /release \
    && chmod -R a+rX /release

# Not Alpine: DuckDB's native library needs glibc.
FROM eclipse-temurin:17-jre-noble
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 penstock \
    && useradd --uid 10001 --gid penstock --home-dir /var/lib/penstock --no-create-home --shell /usr/sbin/nologin penstock \
    && install -d -o penstock -g penstock /var/lib/penstock \
    && mkdir /etc/penstock
COPY --from=build /release /opt/penstock
COPY --chmod=644 deploy/docker/penstock.yml /etc/penstock/penstock.yml
ENV PATH=/opt/penstock/bin:$PATH

USER 10001:10001
WORKDIR /var/lib/penstock
VOLUME /var/lib/penstock
EXPOSE 8470
# The second try is for a server with TLS, whose certificate does not name loopback.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --noproxy '*' http://127.0.0.1:8470/health/readiness \
        || curl --fail --silent --noproxy '*' --insecure https://127.0.0.1:8470/health/readiness \
        || exit 1
ENTRYPOINT ["penstock"]
CMD ["serve", "--config", "/etc/penstock/penstock.yml"]
