import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Status } from './types.js';

export interface Session {
  subject: string;
  /** The owner's view, across every scope. */
  memory: SubjectMemory;
  status: Status | undefined;
  /** Grows when the subject has changed, which makes every query run again. */
  version: number;
  /** Call it after a write, with what to tell the person. */
  changed(news?: string): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
