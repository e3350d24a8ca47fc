# Litestream's settings. They are built into belay, which sets the variables
# below and runs Litestream when BELAY_REPLICA_URL is set. See docs/hosting.md.
dbs:
  - path: '${BELAY_DATABASE}'
    replica:
      # One of the two is empty.
      url: '${BELAY_REPLICA_URL}'
      path: '${BELAY_REPLICA_PATH}'
      sync-interval: 1s

# Any moment of the last week can be restored.
snapshot:
  interval: 24h
  retention: 168h

# Belay asks here when the last copy succeeded.
socket:
  enabled: true
  path: '${BELAY_REPLICA_SOCKET}'

logging:
  level: warn
  type: '${BELAY_LOG_FORMAT}'
  stderr: true
