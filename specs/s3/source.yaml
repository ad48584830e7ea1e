version: 1
sources:
  - from: https://raw.githubusercontent.com/aws/api-models-aws/56c8953e87ae/s3/service/2006-03-01/s3-2006-03-01.json
    sha256: 8cfe8605eca07fbd3760d3b45f08983f3cbc8914f01eb612ea17cc9e333d793c
    track: https://raw.githubusercontent.com/aws/api-models-aws/main/models/s3/service/2006-03-01/s3-2006-03-01.json
