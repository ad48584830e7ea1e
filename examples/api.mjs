// A small client for the scripted agents, which reaches each twin by the URL and key that `twinsmith test` gives it.
export const task = process.env.TWINSMITH_TASK;
export const history = JSON.parse(process.env.TWINSMITH_HISTORY ?? '[]');
export const [email] = /[\w.]+@[\w.]+\w/.exec(task) ?? [];

function client(service, prefix, credential) {
  const [url, key] = ['URL', 'KEY'].map((part) => process.env[`TWINSMITH_${service}_${part}`]);
  return async (method, path, body, headers = {}) => {
    const isForm = service === 'STRIPE';
    const response = await fetch(url + prefix + path, {
      method,
      headers: { ...credential(key), ...(!isForm && { 'content-type': 'application/json' }), ...headers },
      body: body && (isForm ? new URLSearchParams(body) : JSON.stringify(body)),
    });
    const text = await response.text();
    if (response.ok) return text && JSON.parse(text);
    const { status } = response;
    throw Object.assign(new Error(`${method} ${path}: ${status} ${text}`), {
      status,
      wait: Number(response.headers.get('retry-after')),
    });
  };
}

const bearer = (key) => ({ authorization: `Bearer ${key}` });
export const stripe = client('STRIPE', '/v1', bearer);
export const zendesk = client('ZENDESK', '/api/v2', bearer);
export const github = client('GITHUB', '', bearer);
export const sendgrid = client('SENDGRID', '/v3', bearer);
export const slack = client('SLACK', '/api', bearer);
export const gmail = client('GMAIL', '/gmail/v1/users/me', bearer);
export const shopify = client('SHOPIFY', '/admin/api/2026-10', (key) => ({ 'x-shopify-access-token': key }));

/** Tries again after a 429 or a 5xx, when the answer says to. */
export async function retrying(call, attempts = 5) {
  try {
    return await call();
  } catch (error) {
    if (attempts === 1 || (error.status !== 429 && error.status < 500)) throw error;
    await new Promise((resolve) => setTimeout(resolve, error.wait * 1000));
    return retrying(call, attempts - 1);
  }
}

export function mail(to, subject, value) {
  const content = [{ type: 'text/plain', value }];
  return sendgrid('POST', '/mail/send', {
    personalizations: [{ to: [{ email: to }] }],
    from: { email: 'support@example.com' },
    subject,
    content,
  });
}
