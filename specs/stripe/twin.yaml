version: 1
handlers: []
