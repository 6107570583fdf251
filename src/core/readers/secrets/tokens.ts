import { type Form, isRandom, type Span, spansOf } from "./secret.ts";

/** The start of a word. An escaped newline, a colour code and a URL escape end in a letter or a digit too. */
const START = String.raw`(?<![A-Za-z\d](?<!\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))(?!(?<=\\)[nrt])`;

const anyOf = (...patterns: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(`${START}(?:${patterns.map(({ source }) => source).join("|")})`, "g");

/** Prefixes that nothing but a key has. The lengths are below the real ones, so that a key's first half is caught. */
const UNMISTAKABLE = anyOf(
  /sk-(?:ant|proj|svcacct|admin|or-v1|live|test)-[\w-]{6,}/, // Anthropic, OpenAI, OpenRouter
  /gh[pousr]_[A-Za-z\d]{8,}|github_pat_\w{12,}/, // GitHub
  /gl(?:pat|ptt|dt|rt|cbt|oas|ft|imt|agent|soat)-[\w.-]{12,}/, // GitLab
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{12,}/, // AWS
  /AIza[\w-]{16,}|ya29\.[\w.-]{16,}|GOCSPX-[\w-]{12,}|1\/\/0[\w-]{30,}/, // Google
  /(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{10,}/, // Slack
  /[sr]k_(?:live|test|prod)_[A-Za-z\d]{8,}|whsec_[A-Za-z\d+/=]{16,}/, // Stripe
  /SG\.[\w-]{16,}(?:\.[\w-]+)?|xkeysib-[\w-]{20,}/, // SendGrid, Brevo
  /pypi-Ag[\w-]{16,}|rubygems_[\da-f]{30,}|dckr_(?:pat|oat)_[\w-]{12,}|AKCp[A-Za-z\d]{30,}/, // package registries
  /do[por]_v1_[\da-f]{20,}|shp(?:at|ca|pa|ss)_[\da-fA-F]{20,}|dapi[\da-f]{30,}/, // DigitalOcean, Shopify, Databricks
  /hv[sbr]\.[\w-]{20,}|dp\.(?:pt|st|ct|sa)\.[\w.-]{20,}|AGE-SECRET-KEY-1[A-Z\d]{20,}/, // Vault, Doppler, age
  /sq0(?:atp|csp)-[\w-]{16,}|PMAK-[\w-]{20,}|NRAK-[A-Z\d]{20,}|ATATT3[\w=-]{20,}/, // Square, Postman, New Relic, Atlassian
  /sntry[su]_[\w+/=]{20,}|gl(?:sa|c)_[\w+/=]{30,}|tskey-[a-z]{3,8}-[\w-]{12,}/, // Sentry, Grafana, Tailscale
  /(?:SK|key-)[\da-f]{32}\b|[\da-f]{32}-us\d{1,2}\b|pat[A-Za-z\d]{14}\.[\da-f]{40,}/, // Twilio, Mailgun, Mailchimp, Airtable
  /\d{8,10}:AA[\w-]{30,}|[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}/, // Telegram, Discord
  /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{30,}|[\w.~-]{3}\dQ~[\w.~-]{30,}/, // Terraform Cloud, Microsoft Entra
);

/** Prefixes that names have too, as in `npm_config_cache` or `sk-learn-pipeline`. */
const AMBIGUOUS = anyOf(
  /(?:sk|xai|pplx|nvapi|tvly|fc|pul)-[\w-]{16,}/,
  /(?:sk|hf|npm|gsk|r8|re|ntn|secret|sbp|sb_secret|nfp|figd|fo1|lin_api|lsv2|pcsk|pscale|bkua|vercel|ops)_[\w-]{20,}/,
  /[a-z]{1,12}[_-](?:live|prod|pat|sk|key|api|token|secret)[_-][A-Za-z\d]{16,}/,
);

const hasRandomPart = (token: string): boolean =>
  token.split(/[_-]/).some((part) => isRandom(part) || part.length >= (/\d{4}/.test(part) ? 16 : 20)) ||
  isRandom(token.replace(/^[a-z_-]+/, ""));

/** Ids of requests and objects, and hashes, have the shape of a key and are none. */
const ID_PREFIX =
  /^(?:(?:srv)?toolu|msg|req|resp|call|run|file|org|user|proj|price|prod|cus|sub|evt|pi|ch|pk|id|sha\d*)_/;

const isMixedCase = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);

const FORMS: ReadonlyArray<Form> = [
  { pattern: UNMISTAKABLE },
  { pattern: AMBIGUOUS, when: hasRandomPart },
  // A JWT or a JWE. Without a dot it is only JSON in base 64, as a source map is.
  { pattern: anyOf(/eyJ[\w-]{6,}(?:\.{1,2}[\w-]+){0,4}/), when: (token) => /^eyJhbGci|\.[\w-]{6}/.test(token) },
  // PuTTY's private key file has no armour.
  { pattern: /Private-Lines: \d{1,3}\r?\n((?:[A-Za-z\d+/=]{4,64}\r?\n){0,99}[A-Za-z\d+/=]{4,64})(?![\w-])/g },
  // A provider that is not listed above.
  {
    pattern: anyOf(/[a-z][a-z\d]{1,11}_[A-Za-z\d]{30,}/),
    when: (token) => !ID_PREFIX.test(token) && isMixedCase(token.slice(-30)) && isRandom(token.slice(-30)),
  },
  // An AWS secret key has no prefix, but follows its id.
  { pattern: /A[KS]IA[A-Z\d]{16}[\s,;:"'|]{1,8}([A-Za-z\d+/]{40})(?![A-Za-z\d+/])/g },
];

/** Keys and tokens that are known by their own shape, wherever they stand. */
export const tokensIn = (text: string): ReadonlyArray<Span> => spansOf(text, FORMS);
