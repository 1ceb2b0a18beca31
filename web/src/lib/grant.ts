/** What a key may do, and to which subjects. */
export interface Grant {
  access: 'read' | 'write';
  subjects: string[];
  prefixes: string[];
}

export function covers({ subjects, prefixes }: Grant, subject: string): boolean {
  return subjects.includes(subject) || prefixes.some((prefix) => subject.startsWith(prefix));
}

/** Uses `fetch` because the client has only the library's methods, and this route is not one of them. */
export async function readGrant(key: string): Promise<Grant> {
  const response = await fetch('v1/grant', { headers: key ? { Authorization: `Bearer ${key}` } : {} });
  const body = await response.json();
  if (response.ok) return body;
  throw Object.assign(new Error(), body.error);
}
