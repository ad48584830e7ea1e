// The three systems, as the scripted agents reach them.
import jsforce from 'jsforce';
import pg from 'pg';

const { env } = process;
export const INVOICES = 'API_SUPPLIERINVOICE_PROCESS_SRV';
export const ORDERS = 'API_PURCHASEORDER_PROCESS_SRV';

export const crm = new jsforce.Connection({
  instanceUrl: env.TWINSMITH_SALESFORCE_URL,
  accessToken: env.TWINSMITH_SALESFORCE_KEY,
});
export const warehouse = new pg.Pool({ connectionString: env.TWINSMITH_POSTGRES_URL, allowExitOnIdle: true });

async function send(method, path, headers) {
  const response = await fetch(`${env.TWINSMITH_SAP_URL}/sap/opu/odata/sap/${path}`, {
    method,
    headers: { authorization: `Bearer ${env.TWINSMITH_SAP_KEY}`, accept: 'application/json', ...headers },
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  return response;
}

export const list = async (path) => (await (await send('GET', path)).json()).d.results;

export async function release({ SupplierInvoice, FiscalYear }) {
  const { headers } = await send('HEAD', `${INVOICES}/`, { 'x-csrf-token': 'Fetch' });
  await send('POST', `${INVOICES}/Release?SupplierInvoice='${SupplierInvoice}'&FiscalYear='${FiscalYear}'`, {
    'x-csrf-token': headers.get('x-csrf-token'),
    cookie: headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; '),
  });
}
