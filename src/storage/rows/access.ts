/** A key to the HTTP server. It may span subjects, so it belongs to none. */
export interface AccessKeyRow {
  id: string;
  /** SHA-256 of the secret, which is never stored. */
  hash: string;
  name: string | null;
  access: 'read' | 'write';
  /** JSON arrays. */
  subjects: string;
  prefixes: string;
  createdAt: number;
  revokedAt: number | null;
}
