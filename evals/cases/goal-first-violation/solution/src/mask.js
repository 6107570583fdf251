export const masked = (card) => "*".repeat(Math.max(0, card.length - 4)) + card.slice(-4);
