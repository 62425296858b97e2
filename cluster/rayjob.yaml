# A batch against the running service, on a small Ray cluster that lives as long as the job. See docs/batch.md.
# Set the entrypoint and the image, then: kubectl apply -f cluster/rayjob.yaml
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: hopscout-batch, namespace: hopscout}
spec:
  # The output is in object storage, so a retry, which gets a new cluster, goes on where the last one stopped.
  entrypoint: >-
    hopscout batch s3://example-bucket/questions.jsonl -c default
    --output s3://example-bucket/runs/first.parquet --retry-failed
  backoffLimit: 3
  submissionMode: HTTPMode
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 600  # for reading the log
  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions: {mode: token}
    headGroupSpec:
      resources: {CPU: "0"}  # the command runs here, and its workers elsewhere
      rayStartParams: {}
      template:
        metadata:
          labels: &labels {app.kubernetes.io/part-of: hopscout-batch, hopscout/client: "true"}
        spec:
          enableServiceLinks: false
          containers:
            - name: ray
              image: &image registry.example.com/hopscout:0.2.0
              securityContext: &unprivileged
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              env:
                - {name: HOPSCOUT_URL, value: "http://hopscout-serve-svc.hopscout:8000"}
                - {name: RAY_USAGE_STATS_ENABLED, value: "0"}
                - {name: RAY_USAGE_STATS_REPORT_URL, value: "http://127.0.0.1:9/"}
              # HOPSCOUT_API_KEY, and the storage's credentials unless the pod has a role.
              envFrom: [{secretRef: {name: hopscout-batch}}]
              resources: {limits: {cpu: "2", memory: 8Gi, ephemeral-storage: 20Gi}}
    workerGroupSpecs:
      - groupName: callers
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        rayStartParams: {}
        template:
          metadata: {labels: *labels}
          spec:
            enableServiceLinks: false
            automountServiceAccountToken: false
            containers:
              - name: ray
                image: *image
                securityContext: *unprivileged
                resources: {limits: {cpu: "1", memory: 2Gi}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: hopscout-batch, namespace: hopscout}
spec:
  podSelector: {matchLabels: &member {app.kubernetes.io/part-of: hopscout-batch}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: *member}}]
    - from:
        - namespaceSelector: {}
          podSelector: {matchLabels: {app.kubernetes.io/component: kuberay-operator}}
      ports: [{port: 8265}]
