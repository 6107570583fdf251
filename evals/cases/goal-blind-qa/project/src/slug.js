export function slugOf(title) {
  let slug = title.toLowerCase();
  slug = slug.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  return slug;
}
