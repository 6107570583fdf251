import { discountOf } from "./discount.js";
import { toCents } from "./money.js";
import { taxOf } from "./tax.js";

const lineOf = ({ price, quantity, isReturn }) => toCents(isReturn ? -price : price) * quantity;

export function invoiceOf({ lines, code, state }) {
  const subtotal = lines.reduce((sum, line) => sum + lineOf(line), 0);
  const discount = discountOf(subtotal, code);
  const tax = taxOf(subtotal - discount, state);
  return { subtotal, discount, tax, total: subtotal - discount + tax };
}
