import { type Form, isRandom, type Span, spansOf } from "./secret.ts";

const hasDigitOrSign = (value: string): boolean => /[A-Za-z]/.test(value) && /[\d!@#$%^&*]/.test(value);

const FORMS: ReadonlyArray<Form> = [
  // postgres://app:pa@ss@db/app. A port with a path, as in localhost:4873/@scope/name, is no password.
  { pattern: /:\/\/[^\s:/"'[]{0,128}:(?!\d{1,5}[/?#"',])([^\s/"'<>]{1,256}|[^\s@"'<>]{1,256})(?=@[\w[$%{])/g },
  // https://TOKEN@github.com/a/b
  {
    pattern: /https?:\/\/([\w-]{20,256})(?=(?::[\w-]{0,20})?@)/g,
    when: (value) => isRandom(value) || /^[\da-f]+$/.test(value),
  },
  // app:secret@tcp(db:3306)/app
  { pattern: /\w:([^\s:@"']{1,128})(?=@(?:tcp|unix)\()/g },
  // A webhook's address is its key.
  { pattern: /(?:hooks\.slack\.com\/[a-z]{1,12}|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{16,})/g },
  // Authorization: Basic dXNlcjpwYXNz
  {
    pattern:
      /authorization\\?["'\]]{0,2} ?[:=,] ?\\?["'`]?(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws) +([\w.~+/=:|-]{4,})/gi,
    when: (value) => !/^(?:token|header|scheme|auth\w{0,12}|credentials)\.?$/i.test(value),
  },
  // Bearer 8f3a…, but not "Bearer authentication"
  { pattern: /\b[Bb]earer +([\w.~+/=|-]{12,})/g, when: (value) => /\d|.{20}/.test(value) || isRandom(value) },
  { pattern: /\bBasic +([A-Za-z\d+/]{12,}={0,2})/g, when: (value) => value.endsWith("=") || isRandom(value) },
  // Cookie: session=8f3a…; theme=dark
  { pattern: /\b(?:set-)?cookie\\?["']?: ?\\?["']?([\w.-]{1,80}=[^\s"'\\;]+(?:; ?[\w.-]{1,80}=[^\s"'\\;]*)*)/gi },
  // curl -u admin:secret
  { pattern: /\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])["']?[^\s:"']{0,128}:([^\s"']+)/g },
  // mysql -u root -psecret
  { pattern: /\b(?:mysql|mariadb)[a-z]{0,8} (?:[^\n|;&]{0,200}? )?-p["']?([^\s"']+)/g },
  // sshpass -p secret, docker login -p secret, redis-cli -a secret
  { pattern: /\b(?:sshpass|(?:docker|podman|az|oc) login)(?: [^\n|;&]{0,200}?)?? -p ?["']?([^\s"']+)/g },
  { pattern: /\bredis-cli(?: [^\n|;&]{0,200}?)?? -a ["']?([^\s"']+)/g },
  // .netrc: machine example.com login me password secret
  { pattern: /\bmachine \S{1,200}\s{1,12}login \S{1,128}\s{1,12}password +(\S+)/g },
  // CREATE USER app WITH PASSWORD 'secret'
  { pattern: /\b(?:identified by|(?:with|login|encrypted) password) '([^'\n]{1,256})(?=')/gi },
  // the password is hunter2
  {
    pattern:
      /\b(?:password|passphrase|api key|token|secret)(?: for [\w.@-]{1,40})? is:? ["'`]?([^\s"'`]{5,200}[^\s"'`.,;)])/gi,
    when: (value) =>
      (hasDigitOrSign(value) || /^[a-z]{20}/i.test(value)) && !/^(?:base|sha|utf|rs|hs|\d+-)/i.test(value),
  },
  // A password's hash, as in /etc/shadow or .htpasswd, can be cracked.
  { pattern: /\$(?:2[aby]|apr1|argon2id?|[156y])\$([\w./$=,+]{20,})/g },
];

/** Passwords and tokens that are known by where they stand: in a URL, a header or a client's command line. */
export const credentialsIn = (text: string): ReadonlyArray<Span> => spansOf(text, FORMS);
