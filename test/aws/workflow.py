"""What boto3 does with the three twins, which it finds through its environment alone."""

import io
import urllib.request
from decimal import Decimal

import boto3
from boto3.dynamodb.conditions import Attr, Key
from botocore.exceptions import ClientError

queue = boto3.resource("sqs").create_queue(QueueName="jobs")
queue.send_message(MessageBody="ship 1001")
(message,) = queue.receive_messages(WaitTimeSeconds=5)
print(message.body)
message.delete()
try:
    boto3.client("sqs").get_queue_url(QueueName="absent")
except ClientError as error:
    print(type(error).__name__, error.response["Error"]["Code"])

s3 = boto3.client("s3")
s3.create_bucket(Bucket="files")
data = bytes(range(256)) * 36_000
s3.upload_fileobj(io.BytesIO(data), "files", "big/a b+c.bin")
copy = io.BytesIO()
s3.download_fileobj("files", "big/a b+c.bin", copy)
s3.put_object(Bucket="files", Key="note", Body=b"hello")
print(copy.getvalue() == data, [item.key for item in boto3.resource("s3").Bucket("files").objects.all()])
url = s3.generate_presigned_url("get_object", {"Bucket": "files", "Key": "note"})
print(urllib.request.urlopen(url).read().decode())

table = boto3.resource("dynamodb").create_table(
    TableName="orders",
    KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
    AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
    BillingMode="PAY_PER_REQUEST",
)
table.wait_until_exists()
with table.batch_writer() as batch:
    for number in range(30):
        batch.put_item({"id": f"o{number}", "total": Decimal(number) / 10})
print(table.query(KeyConditionExpression=Key("id").eq("o7"))["Items"][0]["total"])
print(table.scan(FilterExpression=Attr("total").between(1, 2) & ~Attr("id").eq("o15"))["Count"])
