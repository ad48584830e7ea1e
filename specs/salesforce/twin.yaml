# What describe results do not say. docs/profiles.md describes each key.
version: 1
include: [words.yaml]

hosts: ["*.salesforce.com", "*.force.com"]

auth:
  pattern: ^\S+$
  example: 00D000000000001!test
  schemes: [{ type: bearer }, { type: query, name: oauth_token }]

operations:
  token: { risk: read }
  revoke: { risk: write }
  soapLogin: { risk: read }
  collectionRetrieve: { risk: read }
  collectionDelete: { risk: destructive }

errors:
  kinds:
    unknown_route: { code: NOT_FOUND, message: The requested resource does not exist }
    not_found: { code: NOT_FOUND, message: The requested resource does not exist }
    missing_credential: { code: INVALID_SESSION_ID, message: Session expired or invalid }
    invalid_credential: { code: INVALID_SESSION_ID, message: Session expired or invalid }
    malformed_request: { code: JSON_PARSER_ERROR }
    request_too_large: { code: LIMIT_EXCEEDED }
    missing_parameter: { code: MISSING_ARGUMENT }
    invalid_parameter: { code: JSON_PARSER_ERROR }
    invalid_integer: { code: JSON_PARSER_ERROR }
    internal: { code: UNKNOWN_EXCEPTION }
  faults:
    rate_limit: { status: 403, code: REQUEST_LIMIT_EXCEEDED, message: TotalRequests Limit exceeded. }
    server_error: { code: UNKNOWN_EXCEPTION, message: An unexpected error occurred. }
    unavailable: { code: SERVER_UNAVAILABLE, message: Server temporarily unavailable. }
    lock_timeout: { status: 400, code: UNABLE_TO_LOCK_ROW, message: unable to obtain exclusive access to this record }
    expired_credential: { code: INVALID_SESSION_ID, message: Session expired or invalid }
  codes:
    NOT_FOUND: { status: 404, message: The requested resource does not exist }
    ENTITY_IS_DELETED: { status: 404, message: entity is deleted }
    INVALID_SESSION_ID: { status: 401, message: Session expired or invalid }
    REQUEST_LIMIT_EXCEEDED: { status: 403, message: TotalRequests Limit exceeded. }
    UNKNOWN_EXCEPTION: { status: 500 }
    CANNOT_UPDATE_CONVERTED_LEAD: {}
    CIRCULAR_DEPENDENCY: {}
    DELETE_FAILED: {}
    DUPLICATE_EXTERNAL_ID: {}
    DUPLICATE_USERNAME: {}
    DUPLICATE_VALUE: {}
    EXCEEDED_ID_LIMIT: {}
    FEATURE_NOT_ENABLED: {}
    FIELD_INTEGRITY_EXCEPTION: {}
    INACTIVE_OWNER_OR_USER: {}
    INVALID_CROSS_REFERENCE_KEY: {}
    INVALID_EMAIL_ADDRESS: {}
    INVALID_FIELD: {}
    INVALID_FIELD_FOR_INSERT_UPDATE: {}
    INVALID_INPUT: {}
    INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST: {}
    INVALID_QUERY_FILTER_OPERATOR: {}
    INVALID_QUERY_LOCATOR: {}
    INVALID_TYPE: {}
    INVALID_TYPE_FOR_OPERATION: {}
    JSON_PARSER_ERROR: {}
    LIMIT_EXCEEDED: {}
    MALFORMED_ID: {}
    MALFORMED_QUERY: {}
    MALFORMED_SEARCH: {}
    MISSING_ARGUMENT: {}
    NUMBER_OUTSIDE_VALID_RANGE: {}
    PROCESSING_HALTED: {}
    QUERY_TOO_COMPLICATED: {}
    REQUIRED_FIELD_MISSING: {}
    STRING_TOO_LONG: {}

handlers: []
