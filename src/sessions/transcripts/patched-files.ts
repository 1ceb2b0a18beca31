/** The files that a patch in the `apply_patch` format changes. */
export function patchedFiles(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return Array.from(headers, ([, path = '']) => path.trim());
}
