version: 1
replay:
  leaveOut: [etag]
