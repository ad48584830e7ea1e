// A small JSON service, described by hand, that uses the parts of the runtime which Stripe does not.
const text = { type: 'string' };
const integer = { type: 'integer' };
const object = (properties, required?) => ({ type: 'object', properties, required });
const wrapped = ($ref) => object({ data: { $ref } }, ['data']);
const bookPath = object({ id: integer });
const bookInput = object({
  data: object({ title: text, pages: { ...integer, minimum: 1 }, tags: { type: 'array', items: text } }),
});
const shelf = [{ param: 'id', resource: 'books' }];

const operation = (method, path, behaviour?, rest = {}) => ({
  method,
  path: `/api${path}`,
  risk: method === 'GET' ? 'read' : 'write',
  behaviour,
  ...rest,
});
const book = (kind, rest = {}) => ({ kind, resource: 'books', id: 'id', input: ['data'], output: ['data'], ...rest });

export const library = {
  definition: {
    format: 1,
    name: 'library',
    apiVersion: '1',
    hosts: ['library.example'],
    auth: { schemes: [{ type: 'bearer' }, { type: 'query', name: 'key' }] },
    conventions: {},
    errors: {
      envelope: { errors: [{ text: '{{message}}', field: '{{param}}', kind: '{{kind}}' }] },
      kinds: {},
      codes: { overdue: { status: 402 } },
    },
    machines: {
      books: {
        field: 'state',
        states: ['in', 'out'],
        initial: 'in',
        transitions: { lend: { from: ['in'], to: ['out'] } },
      },
    },
    resources: {
      books: {
        noun: 'book',
        schema: 'Book',
        id: { field: 'id', namedBy: 'server', format: 'integer' },
        indexes: ['title'],
        createdAt: 'created_at',
        updatedAt: 'updated_at',
      },
      notes: { noun: 'note', schema: 'Note', id: { field: 'name', namedBy: 'client', format: 'token', scoped: true } },
      settings: { noun: 'settings', schema: 'Settings' },
    },
    operations: {
      createBook: operation('POST', '/books', book('create', { id: undefined }), { status: 201, bodyType: 'json' }),
      listBooks: operation('GET', '/books', {
        kind: 'list',
        resource: 'books',
        output: ['data'],
        paging: { limit: 'page[size]', token: 'cursor', page: 'number', nextUrl: ['links', 'next'], total: ['count'] },
        filters: {
          title: { field: 'title' },
          state: { field: 'state' },
          tag: { field: 'tags' },
          since: { field: 'created_at', test: 'gte' },
        },
      }),
      getBook: operation('GET', '/books/{id}', book('read')),
      findBook: operation('GET', '/found/{id}', book('read', { output: [] })),
      getBookTitle: operation('GET', '/books/{id}.title', book('read', { output: [] })),
      updateBook: operation('PATCH', '/books/{id}', book('update'), { bodyType: 'json' }),
      deleteBook: operation('DELETE', '/books/{id}', book('delete'), { status: 204 }),
      lendBook: operation(
        'POST',
        '/books/{id}/lend',
        book('action', { transition: 'lend', set: { lent_at: '{{now}}' } }),
      ),
      putNote: operation('PUT', '/books/{id}/notes/{name}', {
        kind: 'upsert',
        resource: 'notes',
        id: 'name',
        parents: shelf,
      }),
      listNotes: operation('GET', '/books/{id}/notes', { kind: 'list', resource: 'notes', parents: shelf }),
      getSettings: operation('GET', '/settings', { kind: 'read', resource: 'settings' }),
      updateSettings: operation('PUT', '/settings', { kind: 'update', resource: 'settings' }),
      receipt: operation('GET', '/receipt'),
      ping: operation('GET', '/ping', undefined, { public: true }),
    },
    schemas: {
      components: {
        Book: object(
          {
            id: integer,
            title: text,
            pages: { ...integer, nullable: true },
            tags: { type: 'array', items: text },
            state: { ...text, enum: ['in', 'out'] },
            lent_at: { ...text, format: 'date', nullable: true },
            created_at: { ...text, format: 'date-time' },
            updated_at: { ...text, format: 'date-time' },
          },
          ['id', 'title'],
        ),
        Note: object({ name: text, text }),
        Receipt: object(
          {
            code: { ...text, pattern: '^R[0-9]+$', minLength: 4 },
            at: { ...text, pattern: '^[0-9-]+ [0-9:]+$', initial: '{{now}}' },
          },
          ['code'],
        ),
        Settings: object({ fine: { ...integer, default: 5 }, token: { ...text, initial: 't_{{hex:8}}' } }),
      },
      operations: {
        createBook: { body: bookInput, response: wrapped('Book') },
        listBooks: {
          query: object({ 'page[size]': integer, cursor: text, number: integer, title: text, tag: text, since: text }),
          response: object({
            data: { type: 'array', items: { $ref: 'Book' } },
            links: object({ next: { ...text, nullable: true } }),
            count: integer,
          }),
        },
        getBook: { path: bookPath, response: wrapped('Book') },
        findBook: { path: bookPath, response: { type: 'array', items: { $ref: 'Book' } } },
        getBookTitle: { path: bookPath, response: object({ id: text, title: text }) },
        updateBook: { path: bookPath, body: bookInput, response: wrapped('Book') },
        lendBook: { path: bookPath, response: wrapped('Book') },
        putNote: { response: { $ref: 'Note' } },
        listNotes: { response: { type: 'array', items: { $ref: 'Note' } } },
        getSettings: { response: { $ref: 'Settings' } },
        updateSettings: { response: { $ref: 'Settings' } },
        receipt: { response: { $ref: 'Receipt' } },
        ping: {
          response: object({ ok: { type: 'boolean', enum: [true] }, at: { ...text, format: 'date-time' } }, [
            'ok',
            'at',
          ]),
        },
      },
    },
  },
};
