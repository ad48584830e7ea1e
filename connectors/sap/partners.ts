// A business partner is a customer or a supplier through its roles, under the same number.
import type { BusinessPartner, BusinessPartnerInput, Context, Handlers } from '../../generated/sap/index.js';
import { nextNumber, required, today } from './documents.js';

type Names = Pick<
  BusinessPartnerInput,
  'BusinessPartnerCategory' | 'FirstName' | (typeof NAME_FIELDS)[keyof typeof NAME_FIELDS][number]
>;

/** By category: a person, an organization, a group. The first field is required. */
const NAME_FIELDS = {
  1: ['LastName'],
  2: ['OrganizationBPName1', 'OrganizationBPName2'],
  3: ['GroupBusinessPartnerName1', 'GroupBusinessPartnerName2'],
} as const;
const LONGEST_NAME = 80;

function namesOf(
  context: Context,
  partner: Names,
): Pick<BusinessPartner, 'BusinessPartnerFullName' | 'BusinessPartnerName'> {
  const param = 'BusinessPartnerCategory';
  const category = required(context, partner[param], param);
  if (category !== '1' && category !== '2' && category !== '3')
    throw context.error('invalid_value', { param, message: `${param} is 1 (person), 2 (organization) or 3 (group).` });
  const fields = NAME_FIELDS[category];
  required(context, partner[fields[0]], fields[0]);
  const name = [category === '1' && partner.FirstName, ...fields.map((field) => partner[field])]
    .filter(Boolean)
    .join(' ');
  return { BusinessPartnerFullName: name, BusinessPartnerName: name };
}

/** Gives a partner the customer and the supplier that its roles call for, with its name. */
export function settle(context: Context, id: string): BusinessPartner {
  const { business_partners, business_partner_roles, customers, suppliers } = context.records;
  const partner = business_partners.require(id);
  const names = namesOf(context, partner);
  const name = names.BusinessPartnerName.slice(0, LONGEST_NAME);
  const roles = business_partner_roles.list({ BusinessPartner: id }).map((role) => role.BusinessPartnerRole);
  const Customer = partner.Customer || (roles.some((role) => role.startsWith('FLCU')) ? id : '');
  const Supplier = partner.Supplier || (roles.some((role) => role.startsWith('FLVN')) ? id : '');

  if (Customer && !customers.get(Customer)) customers.create({ Customer, CreationDate: today(context) });
  if (Customer) customers.update(Customer, { CustomerName: name, CustomerFullName: name });
  if (Supplier && !suppliers.get(Supplier)) suppliers.create({ Supplier, CreationDate: today(context) });
  if (Supplier) suppliers.update(Supplier, { SupplierName: name, SupplierFullName: name });
  return business_partners.update(id, { ...names, Customer, Supplier });
}

/** Refuses a document for a partner that does not exist, or that is blocked for it. */
export function checkPartner(
  context: Context,
  given: string | null | undefined,
  param: string,
  use: 'sales' | 'purchasing' | 'posting',
): string {
  const { business_partners, customers, suppliers } = context.records;
  const id = required(context, given, param);
  const [partner, customer, supplier] = [business_partners.get(id), customers.get(id), suppliers.get(id)];
  if (!partner) (use === 'sales' ? customers : suppliers).require(id, param);
  const blocks = {
    sales: customer?.OrderIsBlockedForCustomer,
    purchasing: supplier?.PurchasingIsBlocked,
    posting: supplier?.PostingIsBlocked,
  };
  if (!partner?.BusinessPartnerIsBlocked && !blocks[use]) return id;
  throw context.error('partner_blocked', { param, message: `Business partner ${id} is blocked for ${use}.` });
}

export const partners: Handlers = {
  createBusinessPartner(call) {
    const { to_Customer, to_Supplier } = call.body;
    const id = call.body.BusinessPartner || nextNumber(call, 'business_partners');
    call.next({
      body: {
        ...call.body,
        BusinessPartner: id,
        ...(to_Customer && { to_Customer: { ...to_Customer, Customer: id } }),
        ...(to_Supplier && { to_Supplier: { ...to_Supplier, Supplier: id } }),
      },
    });
    return { d: settle(call, id) };
  },

  updateBusinessPartner(call) {
    const param = 'BusinessPartnerCategory';
    const { BusinessPartner: id, [param]: category } = call.records.business_partners.require(
      call.path.BusinessPartner,
    );
    if (call.body[param] && call.body[param] !== category)
      throw call.error('invalid_value', { param, message: 'The category of a business partner cannot be changed.' });
    call.next({ body: { ...call.body, [param]: category } });
    return { d: settle(call, id) };
  },

  createBusinessPartnerRole(call) {
    required(call, call.body.BusinessPartnerRole, 'BusinessPartnerRole');
    const created = call.next();
    settle(call, created.d.BusinessPartner);
    return created;
  },
};
