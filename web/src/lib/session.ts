import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SubjectOptions } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Decisions } from './decisions.js';
import type { Status } from './types.js';
import type { Uploads } from './uploads.js';

export interface Session {
  subject: string;
  /** The owner's view, across every scope. */
  memory: SubjectMemory;
  /** The same subject in one scope, or with a name for "I". */
  memoryWith(options: SubjectOptions): SubjectMemory;
  /** False under a read-only key, which is offered nothing that writes. */
  canWrite: boolean;
  status: Status | undefined;
  /** Grows when the subject has changed, which makes every query run again. */
  version: number;
  /** Call it after a write that went through neither `decisions` nor `uploads`. */
  changed(): void;
  decisions: Decisions;
  uploads: Uploads;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
