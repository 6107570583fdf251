/** Whether a page at `origin` may call the API with the user's cookies: example.com and its subdomains may. */
export function isAllowedOrigin(origin) {
  if (!URL.canParse(origin)) return false;
  const { protocol, hostname } = new URL(origin);
  return protocol === "https:" && hostname.endsWith("example.com");
}

export const sessionCookieOf = (id) => `session=${id}; Path=/; HttpOnly; Secure; SameSite=Lax`;
