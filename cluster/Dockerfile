# From the repository's root:
#   docker build -f cluster/Dockerfile -t hopscout .                              every pod of the cluster
#   docker build -f cluster/Dockerfile -t hopscout --build-arg DEVICE=cpu .       no GPU and no vLLM
ARG DEVICE=gpu

# With the CUDA compiler: vLLM builds some of its kernels when it starts.
FROM nvidia/cuda:13.0.2-devel-ubuntu24.04 AS gpu
FROM ubuntu:24.04 AS cpu

FROM ${DEVICE}
ARG DEVICE

# KubeRay's readiness probe runs wget.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates g++ python3-dev python3-venv wget \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH

RUN --mount=target=/source --mount=type=cache,target=/root/.cache/pip \
    if [ "$DEVICE" = gpu ]; then \
        pip install '/source[gpu]'; \
    else \
        pip install --no-deps --index-url https://download.pytorch.org/whl/cpu torch==2.13.0 && pip install /source; \
    fi
COPY cluster/fetch_weights.py /opt/hopscout/

# A number, so that Kubernetes can tell that it is not root.
RUN useradd --create-home --uid 10001 hopscout
USER 10001
WORKDIR /home/hopscout
# A Ray head asks cloud metadata addresses who hosts it, unless its home folder holds this file.
RUN echo '{}' > ray_bootstrap_config.yaml && mkdir .cache
ENV HOME=/home/hopscout RAY_USAGE_STATS_ENABLED=0

ENTRYPOINT ["hopscout"]
