# Context-1 on one machine with a GPU, and embedded stores. docs/context1.md explains each step.
#   hopscout serve --config config/context1.yaml

policy:
  kind: context1
  model: chromadb/context-1
  # url: http://127.0.0.1:8001/v1  # a vLLM server of your own, in place of the one below
  on_failure: scout
  vllm:
    accelerator_type: B200  # as Ray names it, such as H200 or H100; null takes any GPU
    tensor_parallel_size: 1
    engine_args:
      gpu_memory_utilization: 0.85  # the embedder and the reranker share this GPU

search:
  timeout_s: 120

deployments:
  policy:
    max_ongoing_requests: 64  # turns that one replica batches; past this, a turn moves and loses its prefix
    max_queued_requests: 128
    autoscaling:
      min_replicas: 1
      max_replicas: 1  # one for each GPU
      target_ongoing_requests: 32
      upscale_delay_s: 30
      downscale_delay_s: 900  # a replica takes minutes to load
