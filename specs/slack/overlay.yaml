overlay: 1.0.0
actions:
  # The token is a credential, wherever it is sent. Failures have status 200, so the profile words them.
  - target: $.paths.*.*.parameters[?@.name == 'token']
    remove: true
  - target: $.paths.*.*.responses.default
    remove: true
  - target: $.paths['/api.test'].get.security
    remove: true
  - target: $.paths['/api.test'].get
    update: { security: [] }

  # Answers have gained fields since the spec was last changed, and any of them may carry a warning.
  - target: $..[?@.additionalProperties == false].additionalProperties
    remove: true
  - target: $.definitions.objs_user_profile.required
    remove: true
  - target: $.paths['/chat.scheduleMessage'].post.responses['200'].schema.properties.message.required
    remove: true
  - target: $.paths['/conversations.history'].get.responses['200'].schema.properties.messages.minItems
    remove: true
  - target: $.paths['/conversations.replies'].get.responses['200'].schema.properties.messages.items
    remove: true
  - target: $.paths['/conversations.replies'].get.responses['200'].schema.properties.messages
    update: { items: { $ref: '#/definitions/objs_message' } }
  - target: $.paths['/reactions.get','/pins.list'].get.responses['200'].schema
    remove: true
  - target: $.paths['/reactions.get','/pins.list'].get.responses['200']
    update:
      schema: &ok
        type: object
        required: [ok]
        properties: { ok: { $ref: '#/definitions/defs_ok_true' } }
  - target: $.paths['/chat.update'].post.responses['200'].schema.properties.message.properties.blocks
    update: { type: array, items: { type: object } }
  - target: $.paths['/files.info'].get.responses['200'].schema.properties.content_html
    remove: true

  # A message's timestamp is its id, and is text. Times and page numbers are numbers.
  - target: $.paths.*.*.parameters[?@.name == 'ts' || @.name == 'thread_ts']
    update: { type: string }
  - target: $.paths['/chat.scheduleMessage'].post.parameters[?@.name == 'post_at']
    update: { type: number, required: true }
  - target: $.paths['/files.list'].get.parameters[?@.name == 'count' || @.name == 'page']
    update: { type: integer }
  - target: $.paths.*.*.parameters[?@.name == 'as_user' || @.name == 'link_names']
    update: { type: boolean }

  # These are JSON values, which a form carries as text.
  - target: $.paths.*.*.parameters[?@.name == 'blocks' || @.name == 'attachments']
    update: &objects { type: array, items: { type: object }, collectionFormat: multi }
  - target: $.paths['/users.profile.set'].post.parameters[?@.name == 'profile']
    update: { type: object }

  - target: $.paths['/chat.postMessage','/chat.update','/chat.scheduleMessage'].post.parameters
    update:
      - { name: metadata, in: formData, type: object }
      - { name: markdown_text, in: formData, type: string }
  - target: $.paths['/conversations.invite'].post.parameters
    update: [{ name: force, in: formData, type: boolean }]
  - target: $.paths['/conversations.history','/conversations.replies'].get.parameters
    update: [{ name: include_all_metadata, in: query, type: boolean }]

  # Views and dialogs are written, so they take POST.
  - target: $.paths['/views.open','/views.push','/views.update','/views.publish','/dialog.open'].get
    remove: true
  - target: $.paths
    update:
      /views.open:
        post:
          <<: &method
            consumes: [application/x-www-form-urlencoded]
            produces: [application/json]
            security: [{ slackAuth: [none] }]
            responses: { '200': { description: Done, schema: *ok } }
          operationId: views_open
          parameters:
            - &trigger { name: trigger_id, in: formData, type: string, required: true }
            - &view { name: view, in: formData, type: object, required: true }
      /views.push:
        post: { <<: *method, operationId: views_push, parameters: [*trigger, *view] }
      /views.update:
        post:
          <<: *method
          operationId: views_update
          parameters:
            - *view
            - &hash { name: hash, in: formData, type: string }
            - { name: view_id, in: formData, type: string }
            - { name: external_id, in: formData, type: string }
      /views.publish:
        post:
          <<: *method
          operationId: views_publish
          parameters: [*view, *hash, { name: user_id, in: formData, type: string, required: true }]
      /dialog.open:
        post:
          <<: *method
          operationId: dialog_open
          parameters: [*trigger, { name: dialog, in: formData, type: object, required: true }]

      # The three steps of an upload, and the download. The connector serves the two for bytes outside /api too.
      /files.getUploadURLExternal:
        post:
          <<: *method
          operationId: files_getUploadURLExternal
          security: [{ slackAuth: ['files:write'] }]
          parameters:
            - { name: filename, in: formData, type: string, required: true }
            - { name: length, in: formData, type: integer, minimum: 1, required: true }
            - { name: alt_txt, in: formData, type: string }
            - { name: snippet_type, in: formData, type: string }
      /upload/v1/{ticket}:
        post:
          operationId: files_sendBytes
          security: []
          consumes: [application/octet-stream]
          produces: [text/plain]
          parameters:
            - { name: ticket, in: path, type: string, required: true }
            - { name: bytes, in: body, schema: { type: string, format: binary } }
          responses: { '200': { description: Stored, schema: { type: string } } }
      /files.completeUploadExternal:
        post:
          <<: *method
          operationId: files_completeUploadExternal
          security: [{ slackAuth: ['files:write'] }]
          parameters:
            - name: files
              in: formData
              required: true
              type: array
              collectionFormat: multi
              minItems: 1
              items: { type: object, required: [id], properties: { id: { type: string }, title: { type: string } } }
            - { name: channel_id, in: formData, type: string }
            - { name: channels, in: formData, type: string }
            - { name: thread_ts, in: formData, type: string }
            - { name: initial_comment, in: formData, type: string }
            - { <<: *objects, name: blocks, in: formData }
      /files-pri/{file}/{name}:
        get:
          operationId: files_download
          security: [{ slackAuth: ['files:read'] }]
          produces: [application/octet-stream]
          parameters:
            - { name: file, in: path, type: string, required: true }
            - { name: name, in: path, type: string, required: true }
          responses: { '200': { description: The content, schema: { type: string, format: binary } } }
