import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SubjectOptions } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Status } from './types.js';
import type { Uploads } from './uploads.js';
import type { WriteQueue } from './write-queue.js';

export interface Session {
  subject: string;
  /** The subject's memory, across every scope. */
  memory: SubjectMemory;
  /** The same subject in one scope, or with a name for "I". */
  memoryWith(options: SubjectOptions): SubjectMemory;
  /** False with a read-only key. The page then hides every control that writes. */
  canWrite: boolean;
  status: Status | undefined;
  /** Increases when the subject's data has changed, which makes every query run again. */
  version: number;
  /** Call it after a write that went through neither `writes` nor `uploads`. */
  changed(): void;
  writes: WriteQueue;
  uploads: Uploads;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
