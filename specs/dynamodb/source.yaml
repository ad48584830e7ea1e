version: 1
sources:
  - from: https://raw.githubusercontent.com/aws/api-models-aws/56c8953e87ae/dynamodb/service/2012-08-10/dynamodb-2012-08-10.json
    sha256: ff371fe960cab7ca56bd9134d0a773787cf999096a3820811c3f71b1e712df21
    track: https://raw.githubusercontent.com/aws/api-models-aws/main/models/dynamodb/service/2012-08-10/dynamodb-2012-08-10.json
