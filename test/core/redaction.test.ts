import { generateKeyPairSync } from "node:crypto";
import { describe, expect, it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { redact } from "../../src/core/readers/secrets/redact.ts";

// Made up here and joined to their prefixes at run time, so that no scanner takes this file for a leak.
const MIXED = "q7Zr2LmX9vKp4TbW8nHc3YdF6gJs1AeU5oRi0PwE7xVk2MzQ";
const HEX = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
const JWT = ['{"alg":"HS256"}', '{"sub":"42"}', MIXED].map((it) => Buffer.from(it).toString("base64url")).join(".");

const TOKENS = [
  ...["sk-ant-api03-", "sk-proj-", "sk-", "ghp_", "ghs_", "github_pat_11A_", "glpat-", "AIza", "ya29.", "hf_", "npm_"],
  ...["xoxb-1234-5678-", "sk_live_", "rk_test_", "whsec_", "SG.", "pypi-Ag", "dckr_pat_", "hvs.", "gsk_", "xai-"],
  ...["123456789:AA", "acme_live_", "newco_"],
]
  .map((prefix) => prefix + MIXED)
  .concat(`AKIA${"IOSFODNN7EXAMPLE"}`, `dop_v1_${HEX}`, `shpat_${HEX}`, `sk-${HEX}`, JWT);

/** Each line, with its secret between « and ». */
const LABELLED = [
  "DB_PASSWORD=«swordfish»",
  "export PGPASSWORD='«two words»'",
  "DB_PASS=«p@ss(w0rd)!x»",
  "DB_PASSWORD=«{Ab3(x9»",
  "password: «$ecr3t!»",
  "passphrase: «correct horse battery staple»",
  "API_KEY=«SOME_TYPED_VALUE»",
  "DB_PASSWORD: «SuperSecretPassword»",
  'password: "«My secret phrase»"',
  '{"token": "«typed-by-a-person»"}',
  `{"key": "«${MIXED}»"}`,
  `retrying with token «${HEX}»`,
  `Private-Lines: 1\n«${MIXED}»\nPrivate-MAC: 1`,
  "SECRET_KEY_BASE=«0a1b2c3d»",
  "GITHUB_TOKEN_CI=«abcdefgh»",
  "JWT_SECRET=«super_secret_value»\r",
  `STRIPE_KEY=«${HEX}»`,
  "      - POSTGRES_PASSWORD=«postgres»",
  '+API_KEY = "«abc123def456»"',
  "    12\tpassword: «swordfish»",
  "password: «my_secret_password» # rotate",
  "password: «Tr0ub4dor&3»",
  "password = «hunter2»",
  "password = “«hunter2»”",
  "  client_secret: «s3cr3t-value»",
  "password: |\n  «hunter2»",
  "- name: DB_PASSWORD\n  value: «hunter2»",
  '{"name": "API_TOKEN", "value": "«abcd1234»"}',
  '{"user":"a","password":"«a \\"b\\" c»","port":1}',
  '{"body":"{\\"apiKey\\":\\"«abcd1234»\\"}"}',
  '{"file":"A=1\\nTOKEN=«abcd1234»\\nB=2"}',
  `{"auths":{"r":{"auth":"«${MIXED}»"}}}`,
  `token: «${HEX}»`,
  'const apiKey: string = "«abcd1234»";',
  'const secret = process.env.JWT_SECRET || "«fallback1»";',
  "define('DB_PASSWORD', '«hunter2»');",
  "'password' => '«hunter2»',",
  'os.environ["API_KEY"] = "«abcd1234»"',
  "<password>«hunter2»</password>",
  "spring.datasource.password=«hunter2»",
  "aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»",
  `aws configure set aws_secret_access_key «${MIXED}»`,
  `//registry.example.com/:_authToken=«${HEX}»`,
  "Server=db;User Id=sa;Password=«swordfish»;Encrypt=true",
  "GET /v1?access_token=«abcd1234»&page=2",
  `https://a.example/b?sv=1&sig=«${MIXED}%3D»`,
  "deploy --password «hunter2» --yes",
  "deploy --api-key=«abcd1234»",
  "\u001b[32mpassword=«hunter2»",
  "postgres://app:«hunter2»@db:5432/app",
  "redis://:«p@ss:w0rd»@cache",
  "amqp://me@corp:«a/b+c»@mq/vhost",
  `https://«${HEX}»@example.com/a.git`,
  "app:«hunter2»@tcp(db:3306)/app",
  `https://hooks.slack.com/services/«T01/B02/${MIXED}»`,
  "Authorization: Bearer «opaquevalue»",
  'curl -H "authorization: Basic «dXNlcjpwYXNz»" x',
  '{"Authorization": "token «abc123»"}',
  "X-Api-Key: «abcd1234»",
  "Cookie: «sid=abc; theme=dark»",
  "curl -s -u admin:«hunter2» https://a.example",
  "mysql -u root -p«hunter2» app",
  "sshpass -p «hunter2» ssh -p 22 host",
  "machine a.example login me password «swordfish»",
  "CREATE USER app WITH PASSWORD '«swordfish»';",
  "The staging password is «hunter2!x».",
  `API key: «${HEX}»`,
  "Secret Key = «abcd1234»",
  "- **Password:** «hunter2»",
  "**API key**: `«abcd1234»`",
  "it fails with «sk-1234567890abcdef»",
  "https://«0123456789abcdef0123456789abcdef»@a.example/1",
];

const ORDINARY = [
  "const token = await readToken(request);",
  "const apiKey = process.env.API_KEY;",
  'password = os.environ["DB_PASSWORD"]',
  "self.password = password",
  'const VARIABLES = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];',
  "self._signing_key = key[:16]; masterSecret := make([]byte, size)",
  "def sign(private_key: ed25519.Ed25519PrivateKey, password = base64.b16encode(raw[8:])):",
  "const TOKEN = /[^\\s,;]+/g; name_token = r'[^\\W\\d]\\w*'; SERVER_AUTH = '1.3.6.1.5.5.7.3.1'",
  'START = "-----BEGIN OPENSSH PRIVATE KEY-----"\nEND = "-----END OPENSSH PRIVATE KEY-----"',
  "password = new_password",
  "connect(user=user, password=password, token=tok)",
  "interface Login { password: string; accessToken?: string; secret: Buffer }",
  "    password: SecretStr",
  "    api_key: Optional[str] = None",
  "login({ password: form.password, apiKey: key });",
  "if (password === confirm || token == null) return;",
  'console.log("password: " + masked, "token:", kind);',
  'const labels = { password: "Password", newPassword: "Enter a new password" };',
  'expect(keys).toEqual(["password", "username"]);',
  'const API_KEY_HEADER = "X-Api-Key"; const keyEnv = { apiKey: "OPENAI_API_KEY" };',
  'token = "identifier"; key = "user:42"; fetch(url, { credentials: "include" })',
  "max_tokens: 2048, input_tokens=123456, tokenizer: cl100k_base",
  "PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://a.example/token SECRET_FILE=/run/secrets/db",
  "PWD=/home/me/Project2 OLDPWD=/tmp SSH_AUTH_SOCK=/tmp/ssh-x1/agent.2",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: these are other languages' templates
  "TOKEN=$GITHUB_TOKEN password: ${{ secrets.DB }} postgres://app:${PASS}@db Authorization: Bearer ${token}",
  "API_KEY=\nPASSWORD=<your password>",
  "--- PASS: TestParse2Rows/with_3_columns (0.00s)",
  "src/auth/token.ts:42:7: error: Unexpected token: expected a name",
  "tests/test_auth.py::test_password PASSED",
  `Invalid API key: check your settings. The API key: required. Cache key: ${HEX}`,
  "**Password:** the one that you chose",
  "src/secret:12:const a = 1",
  "Use Bearer authentication; the token is invalid; the password is required.",
  "  --password PASSWORD  the password to use\n  --token string",
  `commit ${HEX.slice(0, 40)}\n${HEX}\n${HEX}\n${HEX}\nimage@sha256:${HEX}`,
  `"integrity": "sha512-${MIXED}${MIXED}==", cache_key: ${HEX}`,
  `toolu_01${MIXED} 550e8400-e29b-41d4-a716-446655440000`,
  "npm_config_global_prefix_directory sk-learn-pipeline-example-2 task-management-system-v2 hf_hub_download_with_retries",
  "http://localhost:4873/@scope/name git@github.com:a/b.git ssh://git@host:22/a https://a.example/@me",
  "docker run -u 1000:1000 -p 8080:80 app && mkdir -p a/b",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return strip(pem, "-----END PRIVATE KEY-----");',
];

const { privateKey, publicKey } = generateKeyPairSync("rsa", {
  modulusLength: 1024,
  privateKeyEncoding: { type: "pkcs8", format: "pem" },
  publicKeyEncoding: { type: "spki", format: "pem" },
});
const keyLines = privateKey.trim().split("\n");

describe("redaction", () => {
  it.each(TOKENS)("knows a token by its shape: %#", (token) => {
    for (const around of ["got % here", '"%"', "line\\n%", "\u001b[1m%"]) {
      expect(redact(around.replace("%", token))).toBe(around.replace("%", "[redacted]"));
    }
  });

  it.each(LABELLED)("takes the secret, and only that, from %j", (line) => {
    const redacted = line.replace(/«.*»/, "[redacted]");
    expect(redact(line.replace(/[«»]/g, ""))).toBe(redacted);
    expect(redact(redacted)).toBe(redacted);
  });

  it.each([...ORDINARY, publicKey])("leaves ordinary text alone: %#", (text) => {
    expect(redact(text)).toBe(text);
  });

  it.each([
    ["whole", privateKey],
    ["with CRLF", keyLines.join("\r\n")],
    ["inside JSON", JSON.stringify({ pem: privateKey })],
    ["with line numbers", keyLines.map((line, at) => `${at + 1}\t${line}`).join("\n")],
    ["on one line", keyLines.join(" ")],
    ["without its end", keyLines.slice(0, 3).join("\n")],
    ["without its end, inside JSON", JSON.stringify(keyLines.slice(0, 3).join("\n"))],
    ["without its start", keyLines.slice(-3).join("\n")],
    ["without either", keyLines.slice(2, 6).join("\n")],
  ])("takes a private key %s, and keeps the lines around it where they were", (_, key) => {
    const text = `it began here.\n${key}\nthe build failed.`;
    const redacted = redact(text);
    for (const line of keyLines.slice(1, -1)) expect(redacted).not.toContain(line);
    expect(redacted).toMatch(/^it began here\.\n[\s\S]*\nthe build failed\.$/);
    expect(redacted.split("\n")).toHaveLength(text.split("\n").length);
    expect(redact(redacted)).toBe(redacted);
  });

  it.prop(
    "finds a token among any text",
    [FastCheck.string(), FastCheck.constantFrom(...TOKENS), FastCheck.string()],
    ([before, token, after]) => !redact(`${before} ${token} ${after}`).includes(token.slice(-12)),
  );
});
