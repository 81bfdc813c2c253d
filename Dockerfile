# EXTRAS is empty for the service, which has no torch; "gpu" or "train" adds it.
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=""
WORKDIR /source
COPY . .
RUN python -m venv /opt/jobnorm \
    && /opt/jobnorm/bin/pip install --no-cache-dir ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 10001 jobnorm
COPY --from=build /opt/jobnorm /opt/jobnorm
# Every address inside the container. Where the port is published decides who can reach it.
ENV PATH="/opt/jobnorm/bin:$PATH" \
    JOBNORM_HOST=0.0.0.0 \
    JOBNORM_PORT=8000
USER 10001
WORKDIR /home/jobnorm
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import httpx, os; httpx.get(f'http://127.0.0.1:{os.environ[\"JOBNORM_PORT\"]}/health', trust_env=False).raise_for_status()"]
ENTRYPOINT ["jobnorm"]
CMD ["serve"]
