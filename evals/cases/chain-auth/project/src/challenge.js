/** The parameters of a `WWW-Authenticate: Digest …` or `Authorization: Digest …` header. */
export function parametersOf(header) {
  const pairs = header.replace(/^Digest\s+/i, "").matchAll(/(\w+)=(?:"([^"]*)"|([^\s,]+))/g);
  return Object.fromEntries([...pairs].map(([, name, quoted, bare]) => [name.toLowerCase(), quoted ?? bare]));
}
