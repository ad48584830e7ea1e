overlay: 1.0.0
actions:
  # ReceiveMessage takes the names of a message's attributes in this list too, and SQS has its own error for a bad name.
  - target: $.shapes['com.amazonaws.sqs#AttributeNameList'].member
    update: { target: "smithy.api#String" }
