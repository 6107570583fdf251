/** us.anthropic.claude-haiku-4-5-20251001-v1:0, also at the end of an ARN, and global.openai.gpt-6-luna */
const BEDROCK_ID = /^(?:arn:.+\/)?(?:([a-z-]+)\.)?(?:anthropic|openai)\.((?:claude-|gpt-\d).+?)(?:-v\d+(?::\d+)?)?$/;

/** claude-3-5-haiku-20241022, claude-sonnet-4-20250514, claude-opus-4-1-20250805 */
const PRICED_ALIKE_EVERYWHERE = /^claude-(?:3|\w+-4(?:-1)?-\d{8})/;

/** Bedrock charges the maker's list price on its global endpoint, and a tenth more in a region. */
const REGIONAL_FACTOR = 1.1;

/** The maker's own id for a model, and what its list price is multiplied by. Any other id stands for itself. */
export const listingOf = (id: string): { readonly listed: string; readonly factor: number } => {
  const [, scope, listed] = BEDROCK_ID.exec(id) ?? [];
  if (listed === undefined) return { listed: id, factor: 1 };
  return { listed, factor: scope === "global" || PRICED_ALIKE_EVERYWHERE.test(listed) ? 1 : REGIONAL_FACTOR };
};
