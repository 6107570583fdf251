import { expect, it } from "@effect/vitest";
import * as fc from "effect/FastCheck";
import { publisherIn, tightened } from "../../../src/core/rules/publishing.ts";

it.each([
  ["git push", "git push"],
  ["git -C ../other -c user.name=x push --force origin main", "git push"],
  ["npm test && git commit -am 'x' && git push", "git push"],
  ["npm test\ngit push 2>&1 | tail -1", "git push"],
  ["npm test\r\ngit push\r\n", "git push"],
  ['echo "pushed: $(git push)"', "git push"],
  ["echo `git push`", "git push"],
  ["(cd pkg; NODE_ENV=production npm --workspace a publish)", "npm publish"],
  ["bash -lc 'make && cargo +nightly publish'", "cargo publish"],
  ["sudo -u ci timeout 60 /usr/bin/git push", "git push"],
  ["if make; then git push; fi", "git push"],
  ["for r in a b; do git push $r; done", "git push"],
  ["git remote | xargs -n1 git push", "git push"],
  ["git \\\n  push", "git push"],
  ['"git" "push"', "git push"],
  ["eval 'git push'", "git push"],
  ["sh <<EOF\ngit push\nEOF", "git push"],
  ["git commit -m \"$(cat <<'EOF'\nIt's done (really)\nEOF\n)\" && git push", "git push"],
  ["gh release create v1 && echo ok", "gh release create"],
  ["gh -R a/b pr merge 4", "gh pr merge"],
  ["pnpm -r --filter web publish", "pnpm publish"],
  ["yarn workspace web npm publish", "yarn npm publish"],
  ["npx lerna@8 publish", "lerna publish"],
  ["python3 -m twine upload dist/*", "twine upload"],
  ["docker buildx build --push .", "docker --push"],
  ["git push --dry-run && git push", "git push"],
  [">log git push", "git push"],
  ["pnpm -w publish", "pnpm publish"],
  ["npm --loglevel silent publish", "npm publish"],
  ["pnpm changeset publish", "changeset publish"],
  ["yarn workspaces foreach -A npm publish", "npm publish"],
  ["./mvnw -B clean verify deploy", "mvnw deploy"],
  ["./gradlew build :lib:publish", "gradlew publish"],
  ["git submodule foreach --recursive 'git push'", "git push"],
  ["op run -- npm publish", "npm publish"],
  ['if true; then eval "git push"; fi', "git push"],
  ["git commit -m $'It\\'s done' && git push", "git push"],
])("%j publishes", (line, publisher) => expect(publisherIn(line)).toBe(publisher));

it.each([
  "git status",
  "git stash push",
  "git commit -m 'then git push'",
  "git commit -F - <<'EOF'\ngit push\nEOF",
  "git commit -m \"$(cat <<'EOF'\nDocs\n\nnpm publish\nEOF\n)\"",
  "echo git push",
  "grep -rn 'npm publish' docs",
  "make # git push",
  "npm publish --dry-run",
  "npm run build",
  "gh release list",
  "gh release view v1",
  "git log --grep push",
  "constructor push",
  "pnpm run build",
  "mvn clean verify",
  "./gradlew publishToMavenLocal",
  "git submodule foreach git status",
])("%j does not publish", (line) => expect(publisherIn(line)).toBeUndefined());

const line = fc
  .array(fc.oneof(fc.constantFrom(..."git push|sh -c |'|\"|`|$(|(|)|<<E|\nE\n|\\|&&|>|<|#| ".split("|")), fc.string()))
  .map((pieces) => pieces.join(""));

it.prop("only ever turns an allow into an ask", [fc.constantFrom("allow", "ask", "deny"), line], ([decision, text]) => {
  const allowed = decision === "allow" ? ["allow", "ask"] : [decision];
  expect(allowed).toContain(tightened({ decision }, text).decision);
});

it("reads a line of deep nesting to its end", () => {
  expect(publisherIn(`${"$(".repeat(50_000)}; git push`)).toBe("git push");
});
