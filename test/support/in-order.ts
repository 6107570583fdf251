import { type Reply, type Script, say } from "../../src/adapters/scripted/script.ts";

/** Gives the replies one after another to requests that offer tools, then `rest` to those and to every side call. */
export const inOrder = (replies: ReadonlyArray<Reply>, rest: Script = () => say("Done.")): Script => {
  const left = [...replies];
  return (request) => (request.tools.length > 0 ? left.shift() : undefined) ?? rest(request);
};
