# Add listeners, setup and pipes below; see docs/reference/configuration.md. Secrets go in /etc/penstock/environment.
data-dir: /var/lib/penstock/data
memory: 1g
