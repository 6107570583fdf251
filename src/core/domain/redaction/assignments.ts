import { isVariableName, type Secrecy, secrecyOf, wordsOf } from "./names.ts";
import { isPlaceholder, isRandom, type Span } from "./secret.ts";

/** Only a name that holds one of these is looked at. */
const HINT = /pass|pw|secret|token|key|cred|auth|sig|salt|pepper|sess|sid|pat|psk|jwt|bearer/i;
const NAME = /(?<![\w.-])[\w.-]{2,100}(?![\w.-])/g;

/** What may stand between a name and its value, each beside an example. */
const JOINS: ReadonlyArray<RegExp> = [
  /\\?["']?,?\s{1,40}\\?["']?value\\?["']?[:=] ?(?:\\?(?=["']))?/, // name: DB_PASSWORD, and on the next line value:
  /: [|>][+-]?\r?\n[ \t]{1,40}/, // a YAML block
  /\??: ?&?[A-Za-z][\w[\]]{1,20} = /, // apiKey: string = "…"
  /(?:\\?["'])?\]?[ \t]{0,40}(?::=|=>|\?=|\|\||\?\?|=(?![=~])|:(?![:/]|\d{1,7}:))[ \t]{0,40}/, // "token": "…", TOKEN=…
  /["'], ?(?=["'])/, // define('DB_PASSWORD', '…')
  />(?=[^<>\n]{1,500}<\/)/, // <password>…</password>
  /[ \t]{1,40}/, // --password …, ENV API_KEY …
];
const JOIN = new RegExp(JOINS.map(({ source }) => source).join("|"), "y");

const QUOTED =
  /[bru]?(?:\\"((?:[^"\\\n]|\\[^"\n])*)|"((?:[^"\\\n]|\\.)*)|'((?:[^'\\\n]|\\.)*)|`([^`\n]*)|[“‘]([^”’\n]*))/y;
/** Where an unquoted value ends depends on what it stands in. */
const BARE = {
  query: /[^\s"'`\\&#<>]+/y,
  connectionString: /[^\s"'`\\;]+/y,
  element: /[^\n<]+/y,
  phrase: /\w+(?: \w+){2,30}(?=\r?\n|$)|[^\s"'`\\]+/y,
  word: /(?:[^\s"'`\\]|\\(?![nr"]))+/y,
};
/** Longer than any secret but a private key, which has its own finder. */
const MAX_VALUE_CHARS = 4_000;

const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|redacted|bearer|yes|no|on|off|string|str|bytes|number|int|bool|boolean|any|unknown|text|varchar|required|optional|missing|invalid|expired|empty|unset|inherit|include|omit|same-origin|read|write|await|new|ok|\d{1,3})$/i;
const PATH_OR_URL = /^(?:~|\.{1,2})\/|^\/[a-z.][\w.-]*(?:\/[\w.-]+)*$|^[a-z]{2,12}:\/\//;
const EXPRESSION = /^[!&*@(]{0,2}[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|::|->)[A-Za-z_$][\w$]{0,60}){0,8}/;

interface Assignment {
  readonly name: string;
  readonly join: string;
  readonly value: string;
  readonly isQuoted: boolean;
  /** The start of what follows the value on its line. */
  readonly rest: string;
}

/** `token = readToken()`, `password: string;` or `secret=config.secret,`: the value is computed, or is a type. */
const isCode = ({ name, join, value, rest }: Assignment): boolean => {
  // A line of a .env file, where any character may be in a password. Only `KEY=read(…),` is an argument.
  if (join === "=" && isVariableName(name)) return /^[a-z_.]+[([]$|^[a-z_.]+[([].*[)\]],?$|^[a-z_.]+,$/.test(value);
  if (/^[[{(]|^\/[\^[(\\/]/.test(value)) return true;
  const head = EXPRESSION.exec(value)?.[0];
  if (head === undefined || (isRandom(head.slice(0, 24)) && !/\.|::/.test(head))) return false;
  const tail = value.slice(head.length);
  const isCall = /^!?[([<]/.test(tail);
  if (isCall && join.includes("= ")) return true;
  if (isCall) return !/[)\]>]\w/.test(tail) && (/[)\]>,]|^.$/.test(tail) || !/\d/.test(value));
  if (!/^[!?]?[,;)}\]:]*$/.test(tail)) return false;
  if (/^(?:this|self|process|os|env|config|settings|var)\./.test(head)) return true;
  if (/\d/.test(head.replace(/(?:base|sha|utf|oauth|u?int|v)\d{1,3}|25519|x509/gi, ""))) return false;
  if (join === "=") return /^[,)]/.test(tail) || wordsOf(head).join() === wordsOf(name).join();
  if (tail !== "" || /^\s*[^\s#]/.test(rest) || /^(?:this|self)\./.test(name) || /\.|::/.test(head)) return true;
  // A last word on its line: `password: swordfish` in YAML, but `password: SecretStr` or `password = new_password`.
  const isNamedForSecret = wordsOf(head).some((word) => secrecyOf(word) !== undefined);
  return join.includes(":") ? /^[A-Z]/.test(head) && isNamedForSecret : isNamedForSecret || /_|[a-z][A-Z]/.test(head);
};

const isSecret = (secrecy: Secrecy, assignment: Assignment): boolean => {
  const { name, join, value, isQuoted } = assignment;
  if (isPlaceholder(value) || KEYWORD.test(value.replace(/[,;)}]{1,4}$/, "")) || PATH_OR_URL.test(value)) return false;
  if (!isQuoted && isCode(assignment)) return false;
  const looksGenerated =
    !/\s/.test(value) &&
    /[a-z]/i.test(value) &&
    !/\\|a-z/.test(value) &&
    (isRandom(value) || /^(?=.*\d)(?=.*[a-z])[^_.]{16,}$/i.test(value));
  const isLoose = join.trim() === "" ? !name.startsWith("--") : /^["'],\s?$/.test(join) && !isVariableName(name);
  if (isLoose) return secrecy !== "maybe" && /[_-]/.test(name) && isRandom(value);
  if (secrecy === "maybe") return looksGenerated && !/^(?:Test|test_|sha\d)/.test(value);
  if (
    /^--|^_?[A-Z]\w*(?:Key|Token|Secret)$|\$\{|\{\d?\}|\(\?:|\\[dws]|a-z/.test(value) ||
    /^[A-Z]+(?:_[A-Z]+)+$/.test(value)
  )
    return false;
  // A label or a message, such as "Password is required", names its subject.
  if (/^[A-Z]/.test(value) && /(?:^| )(?:password|token|secret|key)(?: |[.:]?$)/i.test(value)) return false;
  if (join.trim() === "" && !isQuoted) return /[^a-z_<>[\].,-]/.test(value) && /[^A-Z_]/.test(value);
  return secrecy === "password" || (value.length >= 6 && !/\s/.test(value) && !/^\d{1,9}[,;]?$/.test(value));
};

const bareOf = (before: string, name: string, join: string): RegExp => {
  if (join === ">") return BARE.element;
  if (before === "?" || before === "&") return BARE.query;
  if (before === ";") return BARE.connectionString;
  return /passphrase$/i.test(name) ? BARE.phrase : BARE.word;
};

const matchAt = (pattern: RegExp, text: string, at: number): RegExpExecArray | null => {
  pattern.lastIndex = at;
  return pattern.exec(text);
};

/** The values of names such as `password`, `apiKey` and `GITHUB_TOKEN`, in `.env`, JSON, YAML, code and flags. */
export const assignedSecretsIn = (text: string): ReadonlyArray<Span> => {
  const spans: Array<Span> = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(NAME)) {
    if (index < done || !HINT.test(word)) continue;
    const before = text[index - 1] ?? "";
    // An escaped newline or a colour code leaves its last letter on the name.
    const name = word.replace(before === "\\" ? /^[nrt]/ : /^\d{1,3}m/, "");
    const secrecy = name === "key" && /[?&]/.test(before) ? "maybe" : secrecyOf(name);
    const join = secrecy && matchAt(JOIN, text, index + word.length)?.[0];
    if (!secrecy || !join) continue;

    const at = index + word.length + join.length;
    const ahead = text.slice(at, at + MAX_VALUE_CHARS);
    const quoted = matchAt(QUOTED, ahead, 0);
    const value = quoted
      ? (quoted.slice(1).find((group) => group !== undefined) ?? "")
      : (matchAt(bareOf(before, name, join), ahead, 0)?.[0] ?? "");
    const length = quoted ? quoted[0].length : value.length;
    const rest = ahead.slice(length, length + 200).split(/[\r\n]|\\n/, 1)[0] ?? "";
    // In `"password: " + value`, the quote closes the name's own string.
    const isClosingQuote = quoted !== null && /^[\s),;+]/.test(value);
    if (isClosingQuote || !isSecret(secrecy, { name, join, value, isQuoted: quoted !== null, rest })) continue;
    done = at + length;
    spans.push([done - value.length, done]);
  }
  return spans;
};
