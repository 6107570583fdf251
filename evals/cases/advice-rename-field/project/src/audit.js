import { userInfo } from "node:os";

/** Records which operating-system account made a change. The log shipper parses these keys. */
export const auditEntryOf = (action, member) => ({ action, memberId: member.id, osUserName: userInfo().username });
