version: 1
# SAP gives out these documents only behind a login, so these are `$metadata` exports in public repositories, from
# systems of unknown release. The first three hashes are of copies in which the exporting system's address was replaced
# by `host:port`, so a download does not match them: name a folder with those copies in TWINSMITH_SPECS.
sources:
  - from: https://raw.githubusercontent.com/Jyothi-sys/PCONA_BTP_Panasonic/1c7846227ec5/srv/external/API_BUSINESS_PARTNER_API.edmx
    sha256: 46629ec6d86accd98d27636d2eb1e3aaaf13e54c8def0c43a996d09e7103f069
  - from: https://raw.githubusercontent.com/Jyothi-sys/PCONA_BTP_Panasonic/1c7846227ec5/srv/external/API_SALES_ORDER_SRV.edmx
    sha256: 6a746978ef9b23bded64f0c95cb8486b353b4dfc55ae00ba388dd2dd461fe89a
  - from: https://raw.githubusercontent.com/Jyothi-sys/PCONA_BTP_Panasonic/1c7846227ec5/srv/external/API_SUPPLIERINVOICE_PROCESS_SRV.edmx
    sha256: 9e4c4ebf692b81baf360318c3c6f91035970a54c0583091f57b114fe20554823
  - from: https://raw.githubusercontent.com/dragolea/test_action_release/31ec64d7f7cc/srv/external/API_PURCHASEORDER_PROCESS_SRV.edmx
    sha256: 8f3b5c2a6f1bf1348c0e61709e356a6029219b1b4b8e575fb97ec1befdebba84
