import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";

const signatureOf = (payload, secret) => createHmac("sha256", secret).update(payload).digest();

export const newSessionId = () => randomBytes(32).toString("base64url");

/** A token that is good for an hour. */
export function issueToken(userId, secret) {
  const payload = Buffer.from(JSON.stringify({ userId, expiresAt: Date.now() + 3_600_000 })).toString("base64url");
  return `${payload}.${signatureOf(payload, secret).toString("base64url")}`;
}

/** The token's user, or undefined when it is forged or too old. */
export function verifyToken(token, secret) {
  const [payload = "", signature = ""] = token.split(".");
  const given = Buffer.from(signature, "base64url");
  const wanted = signatureOf(payload, secret);
  if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) return undefined;
  const claims = JSON.parse(Buffer.from(payload, "base64url").toString());
  return claims.expires < Date.now() ? undefined : claims.userId;
}

/** Where to go after logging in: `next` when it is a page of this site, else the home page. */
export const redirectTargetOf = (next) => (typeof next === "string" && next.startsWith("/") ? next : "/");
