export function labelsOf(count) {
  const labels = [];
  for (var step = 1; step <= count; step++) labels.push(`Step ${step}`);
  return { labels, next: step };
}
