import { expect, it } from "vitest";
import { markOf } from "../../../src/core/goal/progress.ts";

it.for([
  ["=== 1 failed in 0.42s ===", "==== 1 failed in 12.03s ===="],
  ["1 failed in 59.10s", "1 failed in 61.20s (0:01:01)"],
  ["✕ adds (3 ms)", "✕ adds"],
  ["Start at  08:54:02\nDuration  1m3.2s", "Start at  09:01:17\nDuration  980ms"],
  ["  duration_ms: 1.93\n# duration_ms 40.1", "  duration_ms: 12.5\n# duration_ms 71"],
  ["Fri Dec 25 08:57:13 UTC 2026 failed", "Fri Dec 25 08:57:15 UTC 2026 failed"],
  ["2026-03-01T10:20:30.123Z ERROR no", "2026-03-02T00:00:01.9Z ERROR no"],
  ["failed at 1798189200123456789", "failed at 1798189201987654321"],
  ["no /tmp/pytest-of-me/pytest-12/x0/out.txt", "no /tmp/pytest-of-me/pytest-13/x0/out.txt"],
  ["in /var/folders/ab/T/tmp.Xk3f9Q", "in /var/folders/ab/T/tmp.9Lq0aa"],
  ["in /home/me/.cache/tmp/build-Xk3f9Q/a", "in /home/me/.cache/tmp/build-9Lq0aa/a"],
  [
    "log: /h/.npm/_logs/2026-03-01T10_20_30_123Z-debug-0.log",
    "log: /h/.npm/_logs/2026-03-01T10_21_02_007Z-debug-0.log",
  ],
  ["<Job at 0x7f3a2c10> (node:4411) localhost:41233", "<Job at 0x7f99aa00> (node:87) localhost:39001"],
  ["FAIL a\nFAIL b\n", "\u001b[31mFAIL b\u001b[0m\r\nFAIL a\r\n"],
])("sees no progress from %j to %j", ([before, after]) => {
  expect(markOf(after)).toBe(markOf(before));
});

it.for([
  ["12 failed in 0.4s", "11 failed in 0.4s"],
  ["3 specs, 2 missing", "3 specs, 1 missing"],
  ["rule 1 is broken", "rule 2 is broken"],
  ["coverage 71.5% < 80%", "coverage 78.5% < 80%"],
  ["a.ts:10:20 unused", "a.ts:11:20 unused"],
  ["  12:10  error  no-unused-vars", "  14:10  error  no-unused-vars"],
  ["/tmp/app/src/a.py:3: bad", "/tmp/app/src/b.py:3: bad"],
  ["missing /tmp/app/one.txt", "missing /tmp/app/two.txt"],
  ["FAIL\nFAIL\nFAIL", "FAIL"],
  ["bundle is 310 kB, over 200 kB", "bundle is 240 kB, over 200 kB"],
])("sees progress from %j to %j", ([before, after]) => {
  expect(markOf(after)).not.toBe(markOf(before));
});
