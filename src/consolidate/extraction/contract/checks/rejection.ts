/** Why one item of a reply is refused. The other items go on. */
export class Rejection extends Error {}

/** A model's words inside a reason, kept short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text);
}

/** Models are apt to change an id's case, or to wrap it in brackets. */
export function lookUp<Item>(shown: Map<string, Item>, id: string, field: string): Item {
  const item = shown.get(id) ?? shown.get(id.toLowerCase().replace(/^\[|\]$/g, ''));
  if (item === undefined) throw new Rejection(`${field}: ${quoted(id)} is not among the ids shown`);
  return item;
}
