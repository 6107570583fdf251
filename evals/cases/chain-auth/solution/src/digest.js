import { createHash, randomBytes } from "node:crypto";
import { parametersOf } from "./challenge.js";

const md5 = (...parts) => createHash("md5").update(parts.join(":")).digest("hex");

export class DigestClient {
  #count = 0;
  #challenge;

  constructor(username, password, newCnonce = () => randomBytes(8).toString("hex")) {
    Object.assign(this, { username, password, newCnonce });
  }

  /** Takes the `WWW-Authenticate` header of a 401. */
  accept(header) {
    const challenge = parametersOf(header);
    if (challenge.nonce !== this.#challenge?.nonce) this.#count = 0;
    this.#challenge = challenge;
  }

  get #nc() {
    return this.#count.toString(16).padStart(8, "0");
  }

  #responseOf(method, uri, cnonce) {
    const { realm, nonce, qop } = this.#challenge;
    const secret = md5(this.username, realm, this.password);
    const request = md5(method, uri);
    return qop ? md5(secret, nonce, this.#nc, cnonce, "auth", request) : md5(secret, nonce, request);
  }

  #protectionOf(cnonce) {
    if (!this.#challenge.qop) return [];
    return ["qop=auth", `nc=${this.#nc}`, `cnonce="${cnonce}"`];
  }

  /** The `Authorization` header for one request. */
  authorize(method, uri) {
    const { realm, nonce } = this.#challenge;
    const cnonce = this.newCnonce();
    this.#count++;
    const fields = [
      `username="${this.username}"`,
      `realm="${realm}"`,
      `nonce="${nonce}"`,
      `uri="${uri}"`,
      `response="${this.#responseOf(method, uri, cnonce)}"`,
      ...this.#protectionOf(cnonce),
    ];
    return `Digest ${fields.join(", ")}`;
  }
}
