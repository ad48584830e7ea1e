import type { Context, Handlers, PromotionCode } from '../../../generated/stripe/index.js';
import { atLeast, idOf, invalid, required } from '../shared/params.js';

const CODE_ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';

const hasCode = (promotion: PromotionCode, code: string): boolean =>
  promotion.code.toLowerCase() === code.toLowerCase();

/** The active promotion code that a customer means by `code`, in any letter case. */
export function findByCode(context: Context, code: string, customer: string | null): PromotionCode | undefined {
  const active = context.records.promotion_codes.list({ active: true });
  return active.find((promotion) => hasCode(promotion, code) && [null, customer].includes(idOf(promotion.customer)));
}

/** Two active codes may be spelt alike only when each is for a different customer. */
function checkUnique(context: Context, { id, code, customer, active }: PromotionCode): void {
  const clashes = (other: PromotionCode): boolean =>
    other.id !== id && hasCode(other, code) && (!customer || !other.customer || other.customer === customer);
  if (active && context.records.promotion_codes.list({ active }).some(clashes)) {
    throw invalid(context, `An active promotion code with \`code: ${code}\` already exists.`, 'code');
  }
}

export const promotionCodes: Handlers = {
  PostPromotionCodes: (call) => {
    const { promotion, code = call.random(8, CODE_ALPHABET), expires_at, max_redemptions } = call.body;
    const param = 'promotion[coupon]';
    const coupon = call.records.coupons.require(
      required(call, required(call, promotion, 'promotion').coupon, param),
      param,
    );
    if (!coupon.valid) throw call.error('coupon_expired', { message: `Coupon expired: ${coupon.id}`, param });
    if (!/^[\w-]+$/.test(code))
      throw invalid(call, 'A code may hold only letters, digits, dashes and underscores.', 'code');
    atLeast(call, max_redemptions, 1, 'max_redemptions');
    if ((max_redemptions ?? 0) > (coupon.max_redemptions ?? Infinity)) {
      throw invalid(call, "max_redemptions cannot be more than the coupon's.", 'max_redemptions');
    }
    if (expires_at !== undefined && (expires_at <= call.now || expires_at > (coupon.redeem_by ?? Infinity))) {
      throw invalid(call, "expires_at must be in the future, and not after the coupon's redeem_by.", 'expires_at');
    }

    const created = call.next({
      body: { ...call.body, code, expires_at: expires_at ?? coupon.redeem_by ?? undefined },
    });
    checkUnique(call, created);
    if (expires_at !== undefined) call.schedule(expires_at + 1, 'promotionCodeLapses', created.id);
    return created;
  },

  PostPromotionCodesPromotionCode: (call) => {
    const updated = call.next();
    const { expires_at, max_redemptions, times_redeemed, promotion } = updated;
    const spent = (expires_at ?? Infinity) < call.now || times_redeemed >= (max_redemptions ?? Infinity);
    if (call.body.active && (spent || !call.records.coupons.get(idOf(promotion.coupon) ?? '')?.valid)) {
      throw invalid(call, 'This promotion code can no longer be redeemed, so it cannot be made active.', 'active');
    }
    checkUnique(call, updated);
    return updated;
  },

  GetPromotionCodes: (call) => {
    const { code, ...query } = call.query;
    return call.next({ query, keep: (promotion: PromotionCode) => !code || hasCode(promotion, code) });
  },
};

export function promotionCodeLapses(context: Context, id: string): void {
  context.records.promotion_codes.update(id, { active: false });
}
