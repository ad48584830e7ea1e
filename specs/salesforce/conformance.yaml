version: 1

replay:
  ids: [Id]
