version: 1
sources:
  - from: https://raw.githubusercontent.com/slackapi/slack-api-specs/bc08db496256/web-api/slack_web_openapi_v2.json
    sha256: 742a5c977180a829df8767cf57bc417d99b3713583aee83741efb9c08ca731e7
    track: https://raw.githubusercontent.com/slackapi/slack-api-specs/master/web-api/slack_web_openapi_v2.json
