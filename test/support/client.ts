/** Calls a twin in process, and parses the answer. An object body is sent as JSON and a string as a form. */
export function clientOf(world, service, defaults = {}) {
  return (method, url, body?, headers = {}) => {
    const type = typeof body === 'string' ? 'application/x-www-form-urlencoded' : 'application/json';
    const response = world.request(service, {
      method,
      url,
      headers: { ...defaults, ...(body !== undefined && { 'content-type': type }), ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = response.body.toString();
    return { status: response.status, headers: response.headers, text, body: text ? JSON.parse(text) : undefined };
  };
}
