export const SUBJECTS = ['ana', 'rui', 'zoe'];

/** What a writer sets out to do. Every conversation and text is unique, so each can be traced in the store. */
export type Intent = { subject: string } & (
  | { action: 'open' | 'consolidate' }
  | { action: 'add'; conversation: string; messages: number }
  | { action: 'erase'; conversation: string }
  | { action: 'remember' | 'correct'; text: string }
);

/** A writer prints each intent before it acts, and then how it ended. */
export type Line = Intent | Ending;
export type Ending = { ms: number; error?: { code: string; message: string } };

/** Without an ending, its writer died first. */
export type Attempt = Intent & { ending?: Ending };

export function isAcknowledged({ ending }: Attempt): boolean {
  return ending !== undefined && ending.error === undefined;
}
