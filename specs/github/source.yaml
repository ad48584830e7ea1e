version: 1
sources:
  - from: npm:@octokit/openapi@24.0.0/generated/api.github.com.json
    sha256: 711f6171fc1095c572ee485dfaffd85888b890e19648dba786ebb7dc2fd157c2
    track: npm:@octokit/openapi@latest
