import assert from "node:assert/strict";
import { test } from "node:test";
import { rowsOf } from "../src/export.js";
import { greetingOf } from "../src/greeting.js";
import { loadMembers } from "../src/member.js";

test("greets a member", () => assert.match(greetingOf(loadMembers()[0]), /welcome to Platform/));

test("exports a row for each member", () => assert.equal(rowsOf(loadMembers()).length, 2));
