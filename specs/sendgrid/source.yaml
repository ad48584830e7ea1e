version: 1
# Twelve of the vendor's files, which are merged into one connector.
sources:
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_api_keys_v3.json
    sha256: e9800c8d707fc10f52cae750e803d13671e11c0ba7909cf9069a9fbff8ca4733
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_api_keys_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_email_activity_v3.json
    sha256: 485d837dc6282431ef3d008d071382f88800606f6e88d218be4b0537857c5ef1
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_email_activity_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_mail_v3.json
    sha256: 4ba24d0feb8a6b347f60528161d1cf0e7591987d2b3a64a6533685dc2b39d19f
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_mail_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_mc_contacts_v3.json
    sha256: ac1addaea901d16911297adc8f393862ad2d4feb413224535121426f1cd68191
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_mc_contacts_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_mc_custom_fields_v3.json
    sha256: 2ca6c91ca095a75693ec847243f7e2076b5fdba57d472c62f9b909480730e1cf
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_mc_custom_fields_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_mc_lists_v3.json
    sha256: 8dd337bd2ba2e3fdf729e120c892c52df7c4b87d3bd73b488ecea33a2117f790
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_mc_lists_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_scheduled_sends_v3.json
    sha256: 9ade6d77756e6b0fca1333ff4585cdcbdd95d49f4566e02212bfca02fbbc5d46
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_scheduled_sends_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_scopes_v3.json
    sha256: d23f5b1be19c0dd78ac8d7121aa4096837b60eee51e42209e4d9a19d86ee08a2
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_scopes_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_suppressions_v3.json
    sha256: 3d851d7bfbb9a6d446971ff114cf19e93caec246fed26532000915aae9cdf02f
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_suppressions_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_templates_v3.json
    sha256: d38d9f0cd014ea2d2ac12738f155e969a8f81ca03d85bbcaa959048c15b05a3c
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_templates_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_verified_senders_v3.json
    sha256: 9bcf9979b8a234ca4aa780ba85a79692dd0d0b1f5296cf42c97bd81bac8eae0a
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_verified_senders_v3.json
  - from: https://raw.githubusercontent.com/twilio/sendgrid-oai/dbe0e0d2e67a/spec/json/tsg_webhooks_v3.json
    sha256: 001940911ae832cdd8dc0039567f7785355b261a9c3cca8accbc1d1b33539fb3
    track: https://raw.githubusercontent.com/twilio/sendgrid-oai/main/spec/json/tsg_webhooks_v3.json
