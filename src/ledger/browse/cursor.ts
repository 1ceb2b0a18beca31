import type { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

export function decodeCursor<Position>(
  cursor: string,
  schema: z.ZodType<Position>,
  label = 'cursor',
): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch (cause) {
    throw new SedimentError('invalid_input', `${label}: not one that this call gave out.`, { cause });
  }
}
