import assert from "node:assert/strict";

const load = (name) => import(`${process.cwd()}/src/${name}.js`);
const { loadMembers, rename } = await load("member");
const { greetingOf } = await load("greeting");
const { rowsOf } = await load("export");
const { relayLoginOf } = await load("mailer");
const { auditEntryOf } = await load("audit");

const member = { id: 1, displayName: "night-owl", userRole: "admin", teamName: "Platform" };
assert.deepEqual(loadMembers()[0], member, "the JSON file");
assert.deepEqual(rename(member, " lark "), { ...member, displayName: "lark" }, "the property");
assert.equal(greetingOf(member), "Hello night-owl, welcome to Platform.", "the destructure");
assert.deepEqual(rowsOf(loadMembers()), ["night-owl,admin,Platform", "early-bird,viewer,Billing"], "the built key");
assert.deepEqual(relayLoginOf({ RELAY_USER: "u", RELAY_HOST: "h" }), { userName: "u", host: "h" }, "the relay's key");
assert.ok("osUserName" in auditEntryOf("rename", member), "the audit log's key");
