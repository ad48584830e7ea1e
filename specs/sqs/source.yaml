version: 1
sources:
  - from: https://raw.githubusercontent.com/aws/api-models-aws/56c8953e87ae/sqs/service/2012-11-05/sqs-2012-11-05.json
    sha256: 0876ed7d69e2f886a55103bcab5dec93426a5941d21f9f0287eda85c8081d0f7
    track: https://raw.githubusercontent.com/aws/api-models-aws/main/models/sqs/service/2012-11-05/sqs-2012-11-05.json
