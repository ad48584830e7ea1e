version: 1
# Salesforce has no one spec, since each org has its own objects. These are the standard ones, and --spec adds an org's.
extensible: true
sources:
  - from: objects.yaml
    sha256: c91c100a9779e076df566c3285171bb10fdede8d0d7c18e265f696ebedac55e1
