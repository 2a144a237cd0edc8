# One image for servers and workers. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t loopboard .
FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:20-bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl git git-lfs openssh-client \
 && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/tmp,target=/package \
    npm install -g --ignore-scripts /package/loopboard-*.tgz && npm cache clean --force
# A named volume takes its owner from the folder that it is mounted on.
RUN install -d -o node -g node -m 700 /data /data/artifacts
USER node
WORKDIR /home/node
EXPOSE 4870
ENTRYPOINT ["loopboard"]
CMD ["serve", "--host", "0.0.0.0", "--data", "/data", "--no-open"]
