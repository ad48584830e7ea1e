"""simple-salesforce's main workflow. With a URL it goes there, and with none to the vendor's own hosts."""

import json
import sys

import requests
from simple_salesforce import Salesforce, SalesforceMalformedRequest


class Plain(requests.Session):
    """The client always writes https, and a twin's port speaks http."""

    def request(self, method, url, **options):
        return super().request(method, url.replace("https://", "http://", 1), **options)


if len(sys.argv) > 1:
    sf = Salesforce(instance_url=sys.argv[1], session_id="test", session=Plain())
else:
    sf = Salesforce(username="admin@example.com", password="hunter<2>", security_token="")

account = sf.Account.create({"Name": "Acme"})["id"]
sf.Account.update(account, {"Industry": "Energy"})
upserted = sf.Contact.upsert("Email/ana@example.com", {"LastName": "Silva", "AccountId": account})
contact = sf.Contact.get_by_custom_id("Email", "ana@example.com")
rows = sf.query_all("SELECT Account.Industry FROM Contact")["records"]
found = sf.search("FIND {silva}")["searchRecords"]
sf.Contact.delete(contact["Id"])
refused = None
try:
    sf.Lead.create({})
except SalesforceMalformedRequest as error:
    refused = error.content[0]["fields"]

summary = {
    "upserted": upserted,
    "industry": rows[0]["Account"]["Industry"],
    "found": len(found),
    "deleted": sf.query("SELECT Id FROM Contact", include_deleted=True)["totalSize"],
    "refused": refused,
    "prefix": sf.Account.describe()["keyPrefix"],
    "limit": sf.limits()["DailyApiRequests"]["Max"],
}
print(json.dumps(summary))
