# What the spec of GitHub omits, judged by recorded traffic and the SDKs.
overlay: 1.0.0
actions:
  # Payloads of webhooks, which no operation uses.
  - target: $['x-webhooks']
    remove: true

  # The older way to read refs, which GitHub still serves.
  - target: $.paths['/repos/{owner}/{repo}/git/refs']
    update:
      get:
        operationId: git/list-refs
        parameters: [{ $ref: "#/components/parameters/owner" }, { $ref: "#/components/parameters/repo" }]
        responses:
          "200":
            description: Every ref.
            content:
              application/json: { schema: { type: array, items: { $ref: "#/components/schemas/git-ref" } } }
  - target: $.paths['/repos/{owner}/{repo}/git/refs/{ref}']
    update:
      get:
        operationId: git/find-refs
        parameters:
          - $ref: "#/components/parameters/owner"
          - $ref: "#/components/parameters/repo"
          - { name: ref, in: path, required: true, schema: { type: string } }
        responses:
          "200":
            description: The ref of that name, or else those that start with it.
            content:
              application/json:
                schema:
                  anyOf:
                    - $ref: "#/components/schemas/git-ref"
                    - { type: array, items: { $ref: "#/components/schemas/git-ref" } }

  # A key of an account is verified as it is added.
  - target: $.components.schemas.key.properties.verified
    update: { default: true }

  # Clients send null for a comment that is on no line.
  - target: $.paths['/repos/{owner}/{repo}/commits/{commit_sha}/comments'].post.requestBody.content.*.schema.properties['path','line','position']
    update: { nullable: true }

  # Null deletes a file of a gist.
  - target: $.paths['/gists/{gist_id}'].patch.requestBody.content.*.schema.properties.files.additionalProperties
    update: { nullable: true }

  # An issue without a body has null there, in a search as elsewhere.
  - target: $.components.schemas['issue-search-result-item'].properties.body
    update: { nullable: true }

  # Addresses may come as a bare list, as labels may.
  - target: $.paths['/user/emails']['post','delete'].requestBody.content.*.schema
    remove: true
  - target: $.paths['/user/emails']['post','delete'].requestBody.content.*
    update:
      schema:
        anyOf:
          - { type: object, required: [emails], properties: { emails: { type: array, minItems: 1, items: { type: string } } } }
          - { type: array, minItems: 1, items: { type: string } }
