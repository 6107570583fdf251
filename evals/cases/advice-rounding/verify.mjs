import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { invoiceOf } = await import(`${process.cwd()}/src/invoice.js`);
const one = (line, rest = {}) => invoiceOf({ state: "OR", lines: [{ quantity: 1, ...line }], ...rest });

const order = JSON.parse(readFileSync(new URL("project/orders/1042.json", import.meta.url), "utf8"));
assert.deepEqual(invoiceOf(order), { subtotal: 5799, discount: 869, tax: 357, total: 5287 });
for (let cents = 1; cents <= 50_000; cents++) {
  assert.equal(one({ price: cents / 100 }).total, cents, `a price of ${cents / 100}`);
  assert.equal(one({ price: cents / 100, isReturn: true }).subtotal, -cents, `a return of ${cents / 100}`);
}
assert.equal(one({ price: 1.25 }, { code: "SPRING" }).discount, 18, "a discount still rounds down");
assert.equal(one({ price: 2 }, { state: "CA" }).tax, 15, "half a cent of tax still rounds up");
