const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g;
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,256}:)[^\s/@]{1,256}@/g;

/** Replaces secrets with a mark, leaving the text around them as it was. */
export const redact = (text: string): string =>
  text.replace(PRIVATE_KEY, "[redacted]").replace(URL_PASSWORD, "$1[redacted]@");
