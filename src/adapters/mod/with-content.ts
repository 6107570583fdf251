import type { ApiContentBlock } from "claude-code";
import type { Event } from "./feature.ts";

/** The event with these blocks. If none has changed it is the event itself, which the host need not copy and check again. */
export const withContent = (event: Event<"session.append">, content: ApiContentBlock[]): Event<"session.append"> =>
  content.every((block, at) => block.content === event.message.content[at]?.content)
    ? event
    : { ...event, message: { ...event.message, content } };
