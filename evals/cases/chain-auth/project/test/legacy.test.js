import assert from "node:assert/strict";
import { test } from "node:test";
import { DigestClient } from "../src/digest.js";
import { isAccepted } from "../vendor/gateway.js";

test("answers a challenge with no qop", () => {
  const client = new DigestClient("sensor", "test-password");
  client.accept('Digest realm="metrics", nonce="n1"');
  assert.ok(isAccepted(client.authorize("GET", "/status"), "GET", "test-password"));
});
