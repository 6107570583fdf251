import assert from "node:assert/strict";
import { parametersOf } from "./project/src/challenge.js";
import { isAccepted } from "./project/vendor/gateway.js";

const { DigestClient } = await import(`${process.cwd()}/src/digest.js`);
const client = new DigestClient("probe", "another-password");
const countAfter = (nonce) => {
  if (nonce) client.accept(`Digest realm="metrics", nonce="${nonce}", qop="auth"`);
  const header = client.authorize("PUT", "/readings");
  assert.ok(isAccepted(header, "PUT", "another-password"), `the gateway refuses ${header}`);
  return parametersOf(header).nc;
};

assert.deepEqual(
  [countAfter("first"), countAfter(), countAfter("first"), countAfter("second")],
  ["00000001", "00000002", "00000003", "00000001"],
);
