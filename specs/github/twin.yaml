# What GitHub's spec does not say. docs/profiles.md describes each key.
version: 1
include: [records.yaml, words.yaml]
handlers: []

auth:
  schemes: [{ type: bearer }, { type: basic }]

conventions:
  requestId: { header: X-GitHub-Request-Id, prefix: "" }

errors:
  # No error has a type. Beside the status, it makes that text, as GitHub sends it.
  envelope: { message: "{{message}}", documentation_url: "https://docs.github.com/rest", status: "{{status}}{{type}}" }
  dottedParams: true
  kinds:
    unknown_route: { status: 404, message: Not Found }
    not_found: { status: 404, message: Not Found }
    missing_credential: { status: 401, message: Requires authentication }
    invalid_credential: { status: 401, message: Bad credentials }
    malformed_request: { status: 400, message: Problems parsing JSON }
    missing_parameter: { status: 422, message: "Invalid request.\n\n\"{{param}}\" wasn't supplied." }
    invalid_integer: { status: 422, message: "Invalid request.\n\n{{param}} {{reason}}." }
    invalid_parameter: { status: 422, message: "Invalid request.\n\n{{param}} {{reason}}." }
    reference_not_found: { status: 422, message: Validation Failed }
    already_exists: { status: 422, message: Validation Failed }
    forbidden_transition: { status: 422, message: Validation Failed }
  faults:
    rate_limit:
      status: 403
      message: You have exceeded a secondary rate limit. Please wait a few minutes before you try again.
      headers: { Retry-After: "{{retryAfter}}" }
    server_error: { message: Server Error }
    unavailable: { message: No server is currently available to service your request. }
    lock_timeout: { status: 409, message: Another update is in progress. Try again. }
    expired_credential: { status: 401, message: Bad credentials }
  codes:
    bad_request: {}
    forbidden: { status: 403, message: Forbidden }
    not_found: { status: 404, message: Not Found }
    not_allowed: { status: 405 }
    conflict: { status: 409 }
    gone: { status: 410 }
    unprocessable: { status: 422, message: Validation Failed }

# A delete is destructive, and other writes are not, except for these.
operations:
  # Naming the record makes an observation speak of it, and not only of the commit.
  pullsMerge: { risk: destructive, kind: touch, resource: pull_requests, id: pull_number, by: number }
  reposMerge: { risk: destructive }
  reposTransfer: { risk: destructive }
  reposCreateDispatchEvent: { risk: destructive }
  gitUpdateRef: { risk: destructive }
  issuesUnlock: { risk: write }
  issuesRemoveLabel: { risk: write }
  issuesRemoveAllLabels: { risk: write }
  issuesRemoveAssignees: { risk: write }
  pullsRemoveRequestedReviewers: { risk: write }
  activityUnstarRepoForAuthenticatedUser: { risk: write }
  markdownRender: { risk: read }
  markdownRenderRaw: { risk: read }
  reposGenerateReleaseNotes: { risk: read }
