/** Prompt text lives in Markdown files, which the build inlines as strings. */
declare module "*.md" {
  const text: string;
  export default text;
}
