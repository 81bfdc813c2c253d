# docker compose up                  the service and its web page, at http://127.0.0.1:8000
# docker compose up gpu              the same on an NVIDIA GPU, at http://127.0.0.1:8001
# docker compose run --rm train      build ./models/default from the files in ./data

x-service: &service
  restart: unless-stopped
  stop_grace_period: 35s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment: # Passed on where your shell or .env sets them.
    - JOBNORM_API_KEY
    - JOBNORM_CORS_ORIGINS
    - JOBNORM_WORKERS

services:
  jobnorm:
    <<: *service
    build: .
    ports: ["127.0.0.1:8000:8000"]

  gpu:
    <<: *service
    profiles: [gpu]
    build:
      context: .
      args: { EXTRAS: gpu }
    command: [serve, --device, cuda]
    ports: ["127.0.0.1:8001:8000"]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  train:
    profiles: [train]
    build:
      context: .
      args: { EXTRAS: train }
    command: [train, --recipe, default, --data, /data, --out, /models/default]
    user: "${TRAIN_USER:-1000:1000}" # The owner of ./models.
    working_dir: /models
    environment: { HOME: /tmp, USER: jobnorm }
    healthcheck: { disable: true }
    volumes:
      - { type: bind, source: ./data, target: /data, read_only: true, bind: { create_host_path: false } }
      - { type: bind, source: ./models, target: /models, bind: { create_host_path: false } }
