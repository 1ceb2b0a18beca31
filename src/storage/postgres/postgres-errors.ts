import pg from 'pg';
import { type ErrorCode, messageOf, SedimentError } from '../../memory/errors.js';

/** A role's own setting works behind a pooler too, which `options` in the URL does not. */
const SET_SCHEMA = 'run "alter role ROLE set search_path = SCHEMA"';
const OWN_SCHEMA = `Give Sediment a database of its own, or a schema: ${SET_SCHEMA}.`;

/** Node's codes for a certificate that it can't trust, or that is another host's. */
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** By SQLSTATE, or by its first two characters. Any other is a fault of Sediment's. */
const ADVICE: Record<string, [ErrorCode, string]> = {
  '08': ['storage_unavailable', 'Try again.'],
  '25006': ['storage_unavailable', 'Connect to the primary, as a role that may write.'],
  '25P03': ['storage_busy', 'This process stalled in the middle of a write, which was undone.'],
  '28': ['storage_unavailable', 'Check the user and the password in the URL, or in PGPASSWORD.'],
  '3D000': ['storage_unavailable', 'Create the database first; Sediment creates only its tables.'],
  '3F000': ['storage_unavailable', 'Create the schema that search_path names.'],
  '40': ['storage_busy', 'Try again.'],
  '42501': ['storage_unavailable', 'The role must be able to create tables in its schema, and to use them.'],
  '42P07': ['storage_unavailable', `Another program has that name. ${OWN_SCHEMA}`],
  '53': ['storage_busy', 'Try again, or lower pool_size in the URL.'],
  '53100': ['storage_full', 'Its disk is full.'],
  '55P03': ['storage_busy', 'Another process has been writing this subject for too long. Try again.'],
  '57': ['storage_unavailable', 'Try again.'],
  '58': ['storage_unavailable', "See the server's log."],
  XX: ['storage_unavailable', "See the server's log."],
};

/** Words an error of the driver. */
export function explainPostgres(cause: unknown, location: string): unknown {
  const problem = (code: ErrorCode, message: string): SedimentError =>
    new SedimentError(code, message, { cause });
  if (cause instanceof pg.DatabaseError) {
    const { code: state = '', message } = cause;
    if (message.startsWith('unsupported startup parameter')) {
      return problem(
        'storage_unavailable',
        `${location}: ${message}. A pooler such as PgBouncer refuses "options" in the URL. To choose a schema, ${SET_SCHEMA}.`,
      );
    }
    const [code, advice] = ADVICE[state] ?? ADVICE[state.slice(0, 2)] ?? [];
    return code ? problem(code, `${location}: ${message}. ${advice}`) : cause;
  }
  // A host with several addresses fails with one error for each, and no message of its own.
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  if (UNTRUSTED.test((cause as NodeJS.ErrnoException | null)?.code ?? '')) {
    return problem(
      'storage_unavailable',
      `The certificate of ${location} can't be verified (${reason}). Name its authority with sslrootcert=FILE in the URL, or encrypt without verifying with sslmode=no-verify.`,
    );
  }
  if (reason.includes('does not support SSL')) {
    return problem(
      'storage_unavailable',
      `${location} offers no TLS. Switch it on there, or put sslmode=disable in the URL.`,
    );
  }
  if (reason.startsWith('timeout exceeded')) {
    return problem(
      'storage_busy',
      `Every connection to ${location} is in use. Try again, or raise pool_size in the URL.`,
    );
  }
  if (reason.includes('password must be')) {
    return problem(
      'storage_unavailable',
      `${location} needs a password. Put it in the URL, or in PGPASSWORD.`,
    );
  }
  return problem('storage_unavailable', `Can't reach ${location} (${reason}).`);
}
