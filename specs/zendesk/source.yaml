version: 1
sources:
  # A copy of Zendesk's Support API spec from March 2024, at an address that does not change.
  - from: https://raw.githubusercontent.com/ballerina-platform/module-ballerinax-zendesk/1b038b76982b/docs/spec/openapi.yaml
    sha256: 0053b4e096025e6211939563b50a7d55e9a02fb796c6c7c1c8e3a83decfac7c6
    track: https://developer.zendesk.com/zendesk/oas.yaml
