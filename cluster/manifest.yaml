# Written by `python -m cluster.render`. Edit the settings or cluster/template.yaml, never this file.
apiVersion: v1
kind: ConfigMap
metadata:
  name: hopscout-settings
  namespace: hopscout
data:
  settings.yaml: |
    cache_dir: /var/cache/hopscout
    serve:
      host: 0.0.0.0
      port: 8000
    auth:
      tenants_file: /etc/hopscout/tenants/tenants.yaml
      audit_dir: /var/log/hopscout/audit
      redis:
        url: redis://hopscout-redis:6379/1
        password_env: QUOTA_REDIS_PASSWORD
    text:
      url: https://opensearch.stores.svc:9200
      username: hopscout
      password_env: OPENSEARCH_PASSWORD
      shards: 3
      replicas: 1
    vectors:
      url: https://qdrant.stores.svc:6333
      api_key_env: QDRANT_API_KEY
      shards: 3
      replicas: 1
      quantization: int8
    policy:
      kind: context1
      model: chromadb/context-1
      on_failure: scout
      vllm:
        accelerator_type: B200
        model_source: /models/context-1
    embedder:
      model: Qwen/Qwen3-Embedding-0.6B
    reranker:
      model: cross-encoder/ettin-reranker-400m-v1
    observability:
      log_format: json
      log_level: info
    deployments:
      gateway:
        num_cpus: 1
        resources:
          cpu_group: 0.01
        max_replicas_per_node: 1
        max_ongoing_requests: 512
        max_queued_requests: 128
        autoscaling:
          min_replicas: 2
          max_replicas: 8
          target_ongoing_requests: 64
      orchestrator:
        num_cpus: 1
        resources:
          cpu_group: 0.01
        max_replicas_per_node: 2
        max_ongoing_requests: 32
        max_queued_requests: 64
        autoscaling:
          min_replicas: 4
          max_replicas: 16
          target_ongoing_requests: 16
      bm25:
        num_cpus: 1
        resources:
          cpu_group: 0.01
        max_replicas_per_node: 1
        max_ongoing_requests: 32
        max_queued_requests: 256
        autoscaling:
          min_replicas: 2
          max_replicas: 8
          target_ongoing_requests: 12
      policy:
        num_cpus: 8
        max_ongoing_requests: 64
        max_queued_requests: 128
        autoscaling:
          min_replicas: 2
          max_replicas: 8
          target_ongoing_requests: 24
          downscale_delay_s: 900
      reranker:
        num_cpus: 2
        num_gpus: 0.5
        accelerator_type: L40S
        max_replicas_per_node: 1
        max_ongoing_requests: 16
        max_queued_requests: 256
        autoscaling:
          min_replicas: 2
          max_replicas: 8
          target_ongoing_requests: 4
          downscale_delay_s: 600
      dense:
        num_cpus: 1
        num_gpus: 0.25
        accelerator_type: L40S
        max_replicas_per_node: 1
        max_ongoing_requests: 32
        max_queued_requests: 256
        autoscaling:
          min_replicas: 2
          max_replicas: 4
          target_ongoing_requests: 12
          downscale_delay_s: 600
      writer:
        num_cpus: 2
        num_gpus: 0.25
        accelerator_type: L40S
        max_replicas_per_node: 1
        max_ongoing_requests: 8
        max_queued_requests: 64
        autoscaling:
          min_replicas: 2
          max_replicas: 4
          target_ongoing_requests: 4
          downscale_delay_s: 600
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: hopscout-weights
  namespace: hopscout
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 200Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: hopscout-audit
  namespace: hopscout
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 100Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: hopscout-weights-1d65b6ac6b
  namespace: hopscout
spec:
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      containers:
      - name: fetch
        image: registry.example.com/hopscout:0.2.0
        command:
        - python
        - /opt/hopscout/fetch_weights.py
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          seccompProfile:
            type: RuntimeDefault
        env:
        - name: HF_HUB_CACHE
          value: /models/hub
        - name: HF_TOKEN
          valueFrom:
            secretKeyRef:
              name: hopscout-secrets
              key: HF_TOKEN
              optional: true
        volumeMounts:
        - name: weights
          mountPath: /models
        resources:
          limits:
            cpu: '4'
            memory: 8Gi
        args:
        - --cached
        - Qwen/Qwen3-Embedding-0.6B
        - main
        - --cached
        - cross-encoder/ettin-reranker-400m-v1
        - main
        - --folder
        - chromadb/context-1
        - main
        - /models/context-1
        - --mark
        - /models/ready-05588d21e5
      volumes:
      - name: weights
        persistentVolumeClaim:
          claimName: hopscout-weights
---
apiVersion: v1
kind: Service
metadata:
  name: hopscout-redis
  namespace: hopscout
spec:
  selector:
    app.kubernetes.io/name: hopscout-redis
  ports:
  - name: redis
    port: 6379
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hopscout-redis
  namespace: hopscout
spec:
  serviceName: hopscout-redis
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: hopscout-redis
  template:
    metadata:
      labels:
        app.kubernetes.io/name: hopscout-redis
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
      containers:
      - name: redis
        image: redis:7.4
        args:
        - --appendonly
        - 'yes'
        - --requirepass
        - $(REDIS_PASSWORD)
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          seccompProfile:
            type: RuntimeDefault
        env:
        - name: REDIS_PASSWORD
          valueFrom:
            secretKeyRef:
              name: hopscout-secrets
              key: redis_password
        readinessProbe:
          tcpSocket:
            port: 6379
        volumeMounts:
        - name: data
          mountPath: /data
        resources:
          limits:
            cpu: '1'
            memory: 2Gi
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 8Gi
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hopscout-redis
  namespace: hopscout
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: hopscout-redis
  policyTypes:
  - Ingress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/part-of: hopscout-ray
    ports:
    - port: 6379
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hopscout
  namespace: hopscout
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: hopscout-ray
  policyTypes:
  - Ingress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/part-of: hopscout-ray
  - from:
    - namespaceSelector:
        matchLabels:
          hopscout/client: 'true'
      podSelector:
        matchLabels:
          hopscout/client: 'true'
    ports:
    - port: 8000
  - from:
    - namespaceSelector: {}
      podSelector:
        matchLabels:
          app.kubernetes.io/component: kuberay-operator
    ports:
    - port: 8265
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
    ports:
    - port: 8080
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: hopscout
  namespace: hopscout
spec:
  excludeHeadPodFromServeSvc: true
  rayClusterDeletionDelaySeconds: 120
  rayClusterConfig:
    rayVersion: 2.61.0
    enableInTreeAutoscaling: true
    autoscalerOptions:
      version: v2
      idleTimeoutSeconds: 300
      securityContext:
        runAsNonRoot: true
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        seccompProfile:
          type: RuntimeDefault
    authOptions:
      mode: token
      secretName: hopscout-secrets
    gcsFaultToleranceOptions:
      redisAddress: hopscout-redis:6379
      redisPassword:
        valueFrom:
          secretKeyRef:
            name: hopscout-secrets
            key: redis_password
    headGroupSpec:
      resources:
        CPU: '0'
      rayStartParams: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/part-of: hopscout-ray
        spec:
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
          volumes:
          - name: weights
            persistentVolumeClaim:
              claimName: hopscout-weights
              readOnly: true
          - name: settings
            configMap:
              name: hopscout-settings
          - name: tls
            secret:
              secretName: hopscout-tls
              optional: true
          - name: tenants
            secret:
              secretName: hopscout-tenants
          - name: audit
            persistentVolumeClaim:
              claimName: hopscout-audit
          - name: cache
            emptyDir: {}
          containers:
          - name: ray
            image: registry.example.com/hopscout:0.2.0
            securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              seccompProfile:
                type: RuntimeDefault
            ports:
            - name: serve
              containerPort: 8000
            - name: metrics
              containerPort: 8080
            - name: gcs-server
              containerPort: 6379
            - name: dashboard
              containerPort: 8265
            env:
            - name: HOPSCOUT_CONFIG
              value: /etc/hopscout/settings/settings.yaml
            - name: HF_HUB_CACHE
              value: /models/hub
            - name: HF_HUB_OFFLINE
              value: '1'
            - name: HF_HUB_DISABLE_TELEMETRY
              value: '1'
            - name: ORT_DISABLE_TELEMETRY
              value: '1'
            - name: RAY_USAGE_STATS_ENABLED
              value: '0'
            - name: RAY_USAGE_STATS_REPORT_URL
              value: http://127.0.0.1:9/
            - name: VLLM_NO_USAGE_STATS
              value: '1'
            - name: QUOTA_REDIS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: redis_password
            - name: VLLM_HOST_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD
              value: '0'
            - name: RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP
              value: '0'
            - name: RAY_SERVE_USE_GRPC_BY_DEFAULT
              value: '1'
            - name: RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH
              value: '2147483647'
            - name: RAY_SERVE_PROXY_USE_GRPC
              value: '0'
            - name: RAY_SERVE_METRICS_EXPORT_INTERVAL_MS
              value: '2000'
            - name: OPENSEARCH_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: OPENSEARCH_PASSWORD
            - name: QDRANT_API_KEY
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: QDRANT_API_KEY
            volumeMounts:
            - name: weights
              mountPath: /models
              readOnly: true
            - name: settings
              mountPath: /etc/hopscout/settings
              readOnly: true
            - name: tls
              mountPath: /etc/hopscout/tls
              readOnly: true
            - name: tenants
              mountPath: /etc/hopscout/tenants
              readOnly: true
            - name: audit
              mountPath: /var/log/hopscout
            - name: cache
              mountPath: /var/cache/hopscout
            resources:
              limits:
                cpu: '4'
                memory: 16Gi
    workerGroupSpecs:
    - groupName: cpu
      resources:
        cpu_group: '1'
      rayStartParams: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/part-of: hopscout-ray
          annotations:
            hopscout/pods: 2-24
        spec:
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
          volumes:
          - name: weights
            persistentVolumeClaim:
              claimName: hopscout-weights
              readOnly: true
          - name: settings
            configMap:
              name: hopscout-settings
          - name: tls
            secret:
              secretName: hopscout-tls
              optional: true
          - name: tenants
            secret:
              secretName: hopscout-tenants
          - name: audit
            persistentVolumeClaim:
              claimName: hopscout-audit
          - name: cache
            emptyDir: {}
          automountServiceAccountToken: false
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app.kubernetes.io/part-of: hopscout-ray
            matchLabelKeys:
            - ray.io/cluster
            - ray.io/group
          containers:
          - name: ray
            image: registry.example.com/hopscout:0.2.0
            securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              seccompProfile:
                type: RuntimeDefault
            ports:
            - name: serve
              containerPort: 8000
            - name: metrics
              containerPort: 8080
            env:
            - name: HOPSCOUT_CONFIG
              value: /etc/hopscout/settings/settings.yaml
            - name: HF_HUB_CACHE
              value: /models/hub
            - name: HF_HUB_OFFLINE
              value: '1'
            - name: HF_HUB_DISABLE_TELEMETRY
              value: '1'
            - name: ORT_DISABLE_TELEMETRY
              value: '1'
            - name: RAY_USAGE_STATS_ENABLED
              value: '0'
            - name: RAY_USAGE_STATS_REPORT_URL
              value: http://127.0.0.1:9/
            - name: VLLM_NO_USAGE_STATS
              value: '1'
            - name: QUOTA_REDIS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: redis_password
            - name: VLLM_HOST_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD
              value: '0'
            - name: RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP
              value: '0'
            - name: RAY_SERVE_USE_GRPC_BY_DEFAULT
              value: '1'
            - name: RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH
              value: '2147483647'
            - name: RAY_SERVE_PROXY_USE_GRPC
              value: '0'
            - name: RAY_SERVE_METRICS_EXPORT_INTERVAL_MS
              value: '2000'
            - name: OPENSEARCH_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: OPENSEARCH_PASSWORD
            - name: QDRANT_API_KEY
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: QDRANT_API_KEY
            volumeMounts:
            - name: weights
              mountPath: /models
              readOnly: true
            - name: settings
              mountPath: /etc/hopscout/settings
              readOnly: true
            - name: tls
              mountPath: /etc/hopscout/tls
              readOnly: true
            - name: tenants
              mountPath: /etc/hopscout/tenants
              readOnly: true
            - name: audit
              mountPath: /var/log/hopscout
            - name: cache
              mountPath: /var/cache/hopscout
            resources:
              limits:
                cpu: '6'
                memory: 16Gi
      replicas: 2
      minReplicas: 2
      maxReplicas: 24
    - groupName: small-gpu
      labels:
        ray.io/accelerator-type: L40S
      resources:
        accelerator_type:L40S: '1'
      rayStartParams: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/part-of: hopscout-ray
          annotations:
            hopscout/pods: 2-16
        spec:
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
          volumes:
          - name: weights
            persistentVolumeClaim:
              claimName: hopscout-weights
              readOnly: true
          - name: settings
            configMap:
              name: hopscout-settings
          - name: tls
            secret:
              secretName: hopscout-tls
              optional: true
          - name: tenants
            secret:
              secretName: hopscout-tenants
          - name: audit
            persistentVolumeClaim:
              claimName: hopscout-audit
          - name: cache
            emptyDir: {}
          automountServiceAccountToken: false
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app.kubernetes.io/part-of: hopscout-ray
            matchLabelKeys:
            - ray.io/cluster
            - ray.io/group
          tolerations:
          - key: nvidia.com/gpu
            operator: Exists
            effect: NoSchedule
          initContainers:
          - name: wait-for-weights
            image: registry.example.com/hopscout:0.2.0
            command:
            - sh
            - -c
            - until test -e /models/ready-05588d21e5; do sleep 5; done
            securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              seccompProfile:
                type: RuntimeDefault
            volumeMounts:
            - name: weights
              mountPath: /models
              readOnly: true
            resources:
              limits:
                cpu: 100m
                memory: 64Mi
          nodeSelector:
            nvidia.com/gpu.product: NVIDIA-L40S
          containers:
          - name: ray
            image: registry.example.com/hopscout:0.2.0
            securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              seccompProfile:
                type: RuntimeDefault
            ports:
            - name: serve
              containerPort: 8000
            - name: metrics
              containerPort: 8080
            env:
            - name: HOPSCOUT_CONFIG
              value: /etc/hopscout/settings/settings.yaml
            - name: HF_HUB_CACHE
              value: /models/hub
            - name: HF_HUB_OFFLINE
              value: '1'
            - name: HF_HUB_DISABLE_TELEMETRY
              value: '1'
            - name: ORT_DISABLE_TELEMETRY
              value: '1'
            - name: RAY_USAGE_STATS_ENABLED
              value: '0'
            - name: RAY_USAGE_STATS_REPORT_URL
              value: http://127.0.0.1:9/
            - name: VLLM_NO_USAGE_STATS
              value: '1'
            - name: QUOTA_REDIS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: redis_password
            - name: VLLM_HOST_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD
              value: '0'
            - name: RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP
              value: '0'
            - name: RAY_SERVE_USE_GRPC_BY_DEFAULT
              value: '1'
            - name: RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH
              value: '2147483647'
            - name: RAY_SERVE_PROXY_USE_GRPC
              value: '0'
            - name: RAY_SERVE_METRICS_EXPORT_INTERVAL_MS
              value: '2000'
            - name: OPENSEARCH_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: OPENSEARCH_PASSWORD
            - name: QDRANT_API_KEY
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: QDRANT_API_KEY
            volumeMounts:
            - name: weights
              mountPath: /models
              readOnly: true
            - name: settings
              mountPath: /etc/hopscout/settings
              readOnly: true
            - name: tls
              mountPath: /etc/hopscout/tls
              readOnly: true
            - name: tenants
              mountPath: /etc/hopscout/tenants
              readOnly: true
            - name: audit
              mountPath: /var/log/hopscout
            - name: cache
              mountPath: /var/cache/hopscout
            resources:
              limits:
                cpu: '7'
                memory: 28Gi
                nvidia.com/gpu: '1'
      replicas: 2
      minReplicas: 2
      maxReplicas: 16
    - groupName: b200
      labels:
        ray.io/accelerator-type: B200
      resources:
        accelerator_type:B200: '1'
      rayStartParams: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/part-of: hopscout-ray
          annotations:
            hopscout/pods: 2-8
        spec:
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
          volumes:
          - name: weights
            persistentVolumeClaim:
              claimName: hopscout-weights
              readOnly: true
          - name: settings
            configMap:
              name: hopscout-settings
          - name: tls
            secret:
              secretName: hopscout-tls
              optional: true
          - name: tenants
            secret:
              secretName: hopscout-tenants
          - name: audit
            persistentVolumeClaim:
              claimName: hopscout-audit
          - name: cache
            emptyDir: {}
          automountServiceAccountToken: false
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app.kubernetes.io/part-of: hopscout-ray
            matchLabelKeys:
            - ray.io/cluster
            - ray.io/group
          tolerations:
          - key: nvidia.com/gpu
            operator: Exists
            effect: NoSchedule
          initContainers:
          - name: wait-for-weights
            image: registry.example.com/hopscout:0.2.0
            command:
            - sh
            - -c
            - until test -e /models/ready-05588d21e5; do sleep 5; done
            securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              seccompProfile:
                type: RuntimeDefault
            volumeMounts:
            - name: weights
              mountPath: /models
              readOnly: true
            resources:
              limits:
                cpu: 100m
                memory: 64Mi
          nodeSelector:
            nvidia.com/gpu.product: NVIDIA-B200
          containers:
          - name: ray
            image: registry.example.com/hopscout:0.2.0
            securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              seccompProfile:
                type: RuntimeDefault
            ports:
            - name: serve
              containerPort: 8000
            - name: metrics
              containerPort: 8080
            env:
            - name: HOPSCOUT_CONFIG
              value: /etc/hopscout/settings/settings.yaml
            - name: HF_HUB_CACHE
              value: /models/hub
            - name: HF_HUB_OFFLINE
              value: '1'
            - name: HF_HUB_DISABLE_TELEMETRY
              value: '1'
            - name: ORT_DISABLE_TELEMETRY
              value: '1'
            - name: RAY_USAGE_STATS_ENABLED
              value: '0'
            - name: RAY_USAGE_STATS_REPORT_URL
              value: http://127.0.0.1:9/
            - name: VLLM_NO_USAGE_STATS
              value: '1'
            - name: QUOTA_REDIS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: redis_password
            - name: VLLM_HOST_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD
              value: '0'
            - name: RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP
              value: '0'
            - name: RAY_SERVE_USE_GRPC_BY_DEFAULT
              value: '1'
            - name: RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH
              value: '2147483647'
            - name: RAY_SERVE_PROXY_USE_GRPC
              value: '0'
            - name: RAY_SERVE_METRICS_EXPORT_INTERVAL_MS
              value: '2000'
            - name: OPENSEARCH_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: OPENSEARCH_PASSWORD
            - name: QDRANT_API_KEY
              valueFrom:
                secretKeyRef:
                  name: hopscout-secrets
                  key: QDRANT_API_KEY
            volumeMounts:
            - name: weights
              mountPath: /models
              readOnly: true
            - name: settings
              mountPath: /etc/hopscout/settings
              readOnly: true
            - name: tls
              mountPath: /etc/hopscout/tls
              readOnly: true
            - name: tenants
              mountPath: /etc/hopscout/tenants
              readOnly: true
            - name: audit
              mountPath: /var/log/hopscout
            - name: cache
              mountPath: /var/cache/hopscout
            resources:
              limits:
                cpu: '12'
                memory: 128Gi
                nvidia.com/gpu: '1'
      replicas: 2
      minReplicas: 2
      maxReplicas: 8
  serveConfigV2: |
    proxy_location: EveryNode
    http_options:
      host: 0.0.0.0
      port: 8000
    logging_config:
      encoding: JSON
      enable_access_log: false
    applications:
    - name: hopscout
      import_path: hopscout.deployments.entry:build
      args:
        cache_dir: /var/cache/hopscout
        serve:
          host: 0.0.0.0
          port: 8000
        auth:
          tenants_file: /etc/hopscout/tenants/tenants.yaml
          audit_dir: /var/log/hopscout/audit
          redis:
            url: redis://hopscout-redis:6379/1
            password_env: QUOTA_REDIS_PASSWORD
        text:
          url: https://opensearch.stores.svc:9200
          username: hopscout
          password_env: OPENSEARCH_PASSWORD
          shards: 3
          replicas: 1
        vectors:
          url: https://qdrant.stores.svc:6333
          api_key_env: QDRANT_API_KEY
          shards: 3
          replicas: 1
          quantization: int8
        policy:
          kind: context1
          model: chromadb/context-1
          on_failure: scout
          vllm:
            accelerator_type: B200
            model_source: /models/context-1
        embedder:
          model: Qwen/Qwen3-Embedding-0.6B
        reranker:
          model: cross-encoder/ettin-reranker-400m-v1
        observability:
          log_format: json
          log_level: info
        deployments:
          gateway:
            num_cpus: 1
            resources:
              cpu_group: 0.01
            max_replicas_per_node: 1
            max_ongoing_requests: 512
            max_queued_requests: 128
            autoscaling:
              min_replicas: 2
              max_replicas: 8
              target_ongoing_requests: 64
          orchestrator:
            num_cpus: 1
            resources:
              cpu_group: 0.01
            max_replicas_per_node: 2
            max_ongoing_requests: 32
            max_queued_requests: 64
            autoscaling:
              min_replicas: 4
              max_replicas: 16
              target_ongoing_requests: 16
          bm25:
            num_cpus: 1
            resources:
              cpu_group: 0.01
            max_replicas_per_node: 1
            max_ongoing_requests: 32
            max_queued_requests: 256
            autoscaling:
              min_replicas: 2
              max_replicas: 8
              target_ongoing_requests: 12
          policy:
            num_cpus: 8
            max_ongoing_requests: 64
            max_queued_requests: 128
            autoscaling:
              min_replicas: 2
              max_replicas: 8
              target_ongoing_requests: 24
              downscale_delay_s: 900
          reranker:
            num_cpus: 2
            num_gpus: 0.5
            accelerator_type: L40S
            max_replicas_per_node: 1
            max_ongoing_requests: 16
            max_queued_requests: 256
            autoscaling:
              min_replicas: 2
              max_replicas: 8
              target_ongoing_requests: 4
              downscale_delay_s: 600
          dense:
            num_cpus: 1
            num_gpus: 0.25
            accelerator_type: L40S
            max_replicas_per_node: 1
            max_ongoing_requests: 32
            max_queued_requests: 256
            autoscaling:
              min_replicas: 2
              max_replicas: 4
              target_ongoing_requests: 12
              downscale_delay_s: 600
          writer:
            num_cpus: 2
            num_gpus: 0.25
            accelerator_type: L40S
            max_replicas_per_node: 1
            max_ongoing_requests: 8
            max_queued_requests: 64
            autoscaling:
              min_replicas: 2
              max_replicas: 4
              target_ongoing_requests: 4
              downscale_delay_s: 600
