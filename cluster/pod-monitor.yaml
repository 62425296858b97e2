# For the Prometheus Operator. Add whatever label your Prometheus selects its PodMonitors by.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: hopscout
  namespace: hopscout
spec:
  selector:
    matchLabels: {app.kubernetes.io/part-of: hopscout-ray}
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      authorization:
        type: Bearer
        credentials: {name: hopscout-secrets, key: auth_token}
