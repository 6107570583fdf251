/** Requests in the shape that Codex sends, for driving the proxy without it. */

export const prompt = (text: string) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });

export const answer = (text: string) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
});

export type Mode = "code" | "direct";

/** A command and its result: through a script in code mode, else as a function. */
export const ran = (mode: Mode, call_id: string, cmd: string, output: string, exit_code = 0) =>
  mode === "code"
    ? [
        {
          type: "custom_tool_call",
          call_id,
          name: "exec",
          input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
        },
        {
          type: "custom_tool_call_output",
          call_id,
          output: [
            { type: "input_text", text: "Script completed\nWall time 0.1 seconds\nOutput:\n" },
            { type: "input_text", text: JSON.stringify({ chunk_id: "a1", wall_time_seconds: 0.1, exit_code, output }) },
          ],
        },
      ]
    : [
        { type: "function_call", call_id, name: "exec_command", arguments: JSON.stringify({ cmd }) },
        {
          type: "function_call_output",
          call_id,
          output: `Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code ${exit_code}\nOutput:\n${output}`,
        },
      ];

/** A source file that shares no line with another. */
export const sourceOf = (file: number, chars = 14_000) =>
  Array.from({ length: chars / 50 }, (_, line) =>
    `export const value${file}x${line} = ${(file + 7) * (line + 3)};`.padEnd(49, "/"),
  )
    .join("\n")
    .concat("\n");

export const reads = (mode: Mode, from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) =>
    ran(mode, `call_${from + at}`, `cat f${from + at}.ts`, sourceOf(from + at)),
  ).flat();

export const FAILURE = "FAILED tests/test_cart.py::test_total - assert 41 == 42";

export const TEST_RUN = [
  "===== test session starts =====",
  ...Array.from({ length: 200 }, (_, at) => `tests/test_cart.py::test_case_${at} PASSED`),
  FAILURE,
  "===== 1 failed, 200 passed in 1.20s =====\n",
].join("\n");

export const sseOf = (response: object, type = "response.completed") =>
  `data: ${JSON.stringify({ type, response })}\n\n`;
