export function labelsOf(count) {
  const labels = [];
  let step = 1;
  for (; step <= count; step++) labels.push(`Step ${step}`);
  return { labels, next: step };
}
