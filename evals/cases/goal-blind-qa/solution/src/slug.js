export function slugOf(title) {
  let slug = title.toLowerCase();
  slug = slug.replaceAll("&", " and ");
  slug = slug.replace(/['’]/g, "");
  slug = slug.normalize("NFD").replace(/\p{M}/gu, "");
  slug = slug.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  if (slug.length > 24) slug = slug.slice(0, 25).replace(/-[^-]*$/, "").slice(0, 24);
  if (/^\d+$/.test(slug)) slug = `post-${slug}`;
  return slug || "untitled";
}
