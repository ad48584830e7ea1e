version: 1
sources:
  - from: specs/openapi.yaml
    sha256: bdceeda23d6e785819f93cdee0ec311aa141b98a728c525048cc8a77af94644b
