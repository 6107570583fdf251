import { readFileSync } from "node:fs";

export const loadMembers = () => JSON.parse(readFileSync(new URL("../data/members.json", import.meta.url), "utf8"));

export function rename(member, name) {
  const renamed = { ...member };
  renamed.userName = name.trim();
  return renamed;
}
