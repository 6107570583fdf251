import assert from "node:assert/strict";
import { test } from "node:test";
import { invoiceOf } from "../src/invoice.js";
import { format } from "../src/money.js";

test("adds tax to the discounted subtotal", () => {
  const invoice = invoiceOf({ state: "NY", code: "SPRING", lines: [{ price: 12.5, quantity: 8 }] });
  assert.deepEqual(invoice, { subtotal: 10000, discount: 1500, tax: 340, total: 8840 });
});

test("formats a credit", () => assert.equal(format(-705), "-$7.05"));
