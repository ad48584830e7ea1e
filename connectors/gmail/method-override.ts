import type { WireRequest } from 'twinsmith/runtime';

/** Google's clients send a PATCH, or a GET with a long URL, as a POST. The query of the GET is then the body. */
export function withOwnMethod(request: WireRequest): WireRequest {
  const { url, headers, body = '' } = request;
  const method = headers['x-http-method-override']?.toUpperCase();
  if (!method || request.method !== 'POST') return request;
  if (method !== 'GET') return { ...request, method };
  return { method, url: `${url}${url.includes('?') ? '&' : '?'}${body}`, headers };
}
