FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --ignore-scripts --pack-destination /tmp

# Twinsmith with the optional parts that a fleet needs. For a worker, build on it and add what your agent needs.
FROM node:22-bookworm-slim
COPY --from=build /tmp/twinsmith-*.tgz /tmp/
RUN npm install --prefix /opt/twinsmith /tmp/twinsmith-*.tgz bullmq@6 ioredis@6 pg@8 pg-copy-streams@7 \
  && npm cache clean --force && rm /tmp/twinsmith-*.tgz \
  && install -d -o node /project
ENV PATH=/opt/twinsmith/node_modules/.bin:$PATH
USER node
WORKDIR /project
EXPOSE 4010
HEALTHCHECK --interval=10s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4010/health').then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["twinsmith"]
# It refuses to start without TWINSMITH_TOKEN.
CMD ["serve", "stripe", "--host", "0.0.0.0"]
