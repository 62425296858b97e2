# What Kubernetes needs and the settings do not say: the image, pod sizes, node labels, volumes, who may connect.
# render.py fills in each $name and each field marked "derived", and writes `objects` to manifest.yaml.

namespace: hopscout

parts:
  - &image registry.example.com/hopscout:0.2.0
  - &member {app.kubernetes.io/part-of: hopscout-ray}
  - &unprivileged
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
  - &redis_password {secretKeyRef: {name: hopscout-secrets, key: redis_password}}
  - &weights {name: weights, mountPath: /models, readOnly: true}
  - &ray
    name: ray
    image: *image
    securityContext: *unprivileged
    ports:
      - {name: serve, containerPort: $serve_port}
      - {name: metrics, containerPort: 8080}
    env:  # and, derived, each variable that the settings name, from hopscout-secrets
      - {name: HOPSCOUT_CONFIG, value: /etc/hopscout/settings/settings.yaml}  # for commands run in a pod
      - {name: HF_HUB_CACHE, value: /models/hub}
      - {name: HF_HUB_OFFLINE, value: "1"}
      - {name: HF_HUB_DISABLE_TELEMETRY, value: "1"}
      - {name: ORT_DISABLE_TELEMETRY, value: "1"}
      - {name: RAY_USAGE_STATS_ENABLED, value: "0"}
      - {name: RAY_USAGE_STATS_REPORT_URL, value: "http://127.0.0.1:9/"}
      - {name: VLLM_NO_USAGE_STATS, value: "1"}
      - {name: QUOTA_REDIS_PASSWORD, valueFrom: *redis_password}
      - {name: VLLM_HOST_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    volumeMounts:
      - *weights
      - {name: settings, mountPath: /etc/hopscout/settings, readOnly: true}
      - {name: tls, mountPath: /etc/hopscout/tls, readOnly: true}
      # The whole folder: a subPath would never be updated.
      - {name: tenants, mountPath: /etc/hopscout/tenants, readOnly: true}
      - {name: audit, mountPath: /var/log/hopscout}
      - {name: cache, mountPath: $cache_dir}
  - &pod
    enableServiceLinks: false
    securityContext: {fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}  # to write the audit log
    volumes:
      - {name: weights, persistentVolumeClaim: {claimName: hopscout-weights, readOnly: true}}
      - {name: settings, configMap: {name: hopscout-settings}}
      - {name: tls, secret: {secretName: hopscout-tls, optional: true}}
      - {name: tenants, secret: {secretName: hopscout-tenants}}
      - {name: audit, persistentVolumeClaim: {claimName: hopscout-audit}}
      - {name: cache, emptyDir: {}}
  - &worker
    <<: *pod
    automountServiceAccountToken: false
    # Ray spreads replicas over pods; this spreads the pods over machines.
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: *member}
        matchLabelKeys: [ray.io/cluster, ray.io/group]
  - &gpu_worker
    <<: *worker
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    # The mark's name follows the models, so new models mean a new cluster, which waits for them.
    initContainers:
      - name: wait-for-weights
        image: *image
        command: [sh, -c, "until test -e $weights_mark; do sleep 5; done"]
        securityContext: *unprivileged
        volumeMounts: [*weights]
        resources: {limits: {cpu: 100m, memory: 64Mi}}

objects:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: hopscout-settings}
    # data: derived

  weights:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: hopscout-weights}
    spec:
      accessModes: [ReadWriteMany]  # add a storageClassName if the default class cannot do this
      resources: {requests: {storage: 200Gi}}

  audit:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: hopscout-audit}
    spec:
      accessModes: [ReadWriteMany]
      resources: {requests: {storage: 100Gi}}

  weights_job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: hopscout-weights}  # and, derived, a digest: a Job cannot be changed
    spec:
      ttlSecondsAfterFinished: 86400
      template:
        spec:
          restartPolicy: Never
          enableServiceLinks: false
          automountServiceAccountToken: false
          securityContext: {fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
          containers:
            - name: fetch
              image: *image
              command: [python, /opt/hopscout/fetch_weights.py]  # args: derived
              securityContext: *unprivileged
              env:
                - {name: HF_HUB_CACHE, value: /models/hub}
                - name: HF_TOKEN
                  valueFrom: {secretKeyRef: {name: hopscout-secrets, key: HF_TOKEN, optional: true}}
              volumeMounts: [{name: weights, mountPath: /models}]
              resources: {limits: {cpu: "4", memory: 8Gi}}
          volumes: [{name: weights, persistentVolumeClaim: {claimName: hopscout-weights}}]

  redis_service:
    apiVersion: v1
    kind: Service
    metadata: {name: hopscout-redis}
    spec:
      selector: &redis {app.kubernetes.io/name: hopscout-redis}
      ports: [{name: redis, port: 6379}]

  redis:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: hopscout-redis}
    spec:
      serviceName: hopscout-redis
      replicas: 1
      selector: {matchLabels: *redis}
      template:
        metadata: {labels: *redis}
        spec:
          automountServiceAccountToken: false
          securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
          containers:
            - name: redis
              image: redis:7.4
              args: [--appendonly, "yes", --requirepass, $(REDIS_PASSWORD)]
              securityContext: *unprivileged
              env:
                - name: REDIS_PASSWORD
                  valueFrom: *redis_password
              readinessProbe: {tcpSocket: {port: 6379}}
              volumeMounts: [{name: data, mountPath: /data}]
              resources: {limits: {cpu: "1", memory: 2Gi}}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}

  redis_access:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: hopscout-redis}
    spec:
      podSelector: {matchLabels: *redis}
      policyTypes: [Ingress]
      ingress:
        - from: [{podSelector: {matchLabels: *member}}]
          ports: [{port: 6379}]

  access:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: hopscout}
    spec:
      podSelector: {matchLabels: *member}
      policyTypes: [Ingress]
      ingress:
        - from: [{podSelector: {matchLabels: *member}}]
        # The API has no TLS, so keys should not travel far.
        # Both labels are needed, since anyone may label a pod of their own.
        - from:
            - namespaceSelector: {matchLabels: {hopscout/client: "true"}}
              podSelector: {matchLabels: {hopscout/client: "true"}}
          ports: [{port: $serve_port}]
        # These two ports also ask for Ray's token.
        - from:
            - namespaceSelector: {}
              podSelector: {matchLabels: {app.kubernetes.io/component: kuberay-operator}}
          ports: [{port: 8265}]
        - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
          ports: [{port: 8080}]

  service:
    apiVersion: ray.io/v1
    kind: RayService
    metadata: {name: hopscout}
    spec:  # serveConfigV2: derived
      excludeHeadPodFromServeSvc: true
      rayClusterDeletionDelaySeconds: 120  # after an upgrade, for the old cluster's searches to end
      rayClusterConfig:
        rayVersion: 2.61.0
        enableInTreeAutoscaling: true
        autoscalerOptions: {version: v2, idleTimeoutSeconds: 300, securityContext: *unprivileged}
        # A Secret of ours, so that Prometheus keeps its token through an upgrade.
        authOptions: {mode: token, secretName: hopscout-secrets}
        # No externalStorageNamespace: the two clusters of an upgrade must not share one.
        gcsFaultToleranceOptions:
          redisAddress: hopscout-redis:6379
          redisPassword: {valueFrom: *redis_password}
        headGroupSpec:
          resources: {CPU: "0"}  # no replicas here
          rayStartParams: {}
          template:
            metadata: {labels: *member}
            spec:
              <<: *pod
              containers:
                - <<: *ray
                  ports:
                    - {name: serve, containerPort: $serve_port}
                    - {name: metrics, containerPort: 8080}
                    - {name: gcs-server, containerPort: 6379}
                    - {name: dashboard, containerPort: 8265}
                  resources: {limits: {cpu: "4", memory: 16Gi}}
        # replicas, minReplicas and maxReplicas: derived. A stage goes to the first group whose pod can hold it.
        # The autoscaler cannot ask a pod that does not exist for its GPU, so `resources` names the type.
        workerGroupSpecs:
          - groupName: cpu
            resources: {cpu_group: "1"}
            rayStartParams: {}
            template:
              metadata: {labels: *member}
              spec:
                <<: *worker
                containers:
                  - <<: *ray
                    resources: {limits: {cpu: "6", memory: 16Gi}}
          - groupName: small-gpu
            labels: {ray.io/accelerator-type: L40S}
            resources: {"accelerator_type:L40S": "1"}
            rayStartParams: {}
            template:
              metadata: {labels: *member}
              spec:
                <<: *gpu_worker
                nodeSelector: {nvidia.com/gpu.product: NVIDIA-L40S}
                containers:
                  - <<: *ray
                    resources: {limits: {cpu: "7", memory: 28Gi, nvidia.com/gpu: "1"}}
          - groupName: b200
            labels: {ray.io/accelerator-type: B200}
            resources: {"accelerator_type:B200": "1"}
            rayStartParams: {}
            template:
              metadata: {labels: *member}
              spec:
                <<: *gpu_worker
                nodeSelector: {nvidia.com/gpu.product: NVIDIA-B200}
                containers:
                  - <<: *ray
                    resources: {limits: {cpu: "12", memory: 128Gi, nvidia.com/gpu: "1"}}
