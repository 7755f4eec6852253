/** FNV-1a in 32 bits. The pure layers have no `node:crypto`, and journals hold what this gives. */
export function fnv1a(characters: Iterable<string>): number {
  let hash = 0x811c9dc5;
  for (const character of characters) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return hash >>> 0;
}
