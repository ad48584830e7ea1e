"""The support workflow through Zenpy, against the twin at the URL in the first argument."""

import io
import json
import os
import sys
from urllib.parse import urlparse

twin = urlparse(sys.argv[1])
os.environ["ZENPY_FORCE_SCHEME"] = twin.scheme
os.environ["ZENPY_FORCE_NETLOC"] = twin.netloc

from zenpy import Zenpy
from zenpy.lib.api_objects import Comment, Organization, Ticket, User

client = Zenpy(subdomain="example", email="owner@example.com", token="secret")
assert client.tickets.base_url == twin.netloc

organization = client.organizations.create(Organization(name="Tea Ltd"))
user = client.users.create(User(name="Cy", email="cy@example.com", organization_id=organization.id))
upload = client.attachments.upload(io.BytesIO(b"receipt"), target_name="receipt.txt")
comment = Comment(body="It leaks.", uploads=[upload.token])
ticket = client.tickets.create(Ticket(subject="Teapot", requester_id=user.id, comment=comment)).ticket

ticket.status = "solved"
ticket.comment = Comment(body="Refunded.", public=False)
solved = client.tickets.update(ticket).ticket
job = client.tickets.create([Ticket(subject="More", description="More") for _ in range(3)])

print(
    json.dumps(
        {
            "status": solved.status,
            "organization": solved.organization.name,
            "comments": [
                [each.body, each.public, len(each.attachments)] for each in client.tickets.comments(ticket.id)
            ],
            "found": [each.id for each in client.search(type="ticket", status="solved")],
            "job": client.job_status(id=job.id).status,
            "paged": len(list(client.tickets(cursor_pagination=2))),
            "exported": len(list(client.tickets.incremental(start_time=1))),
        }
    )
)
