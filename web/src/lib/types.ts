import type { SubjectMemory } from 'sediment-memory/client';

export type { Episode, Evidence, Memory, Page, Progress, Status } from 'sediment-memory';

export type ResultOf<Name extends keyof SubjectMemory> = Awaited<ReturnType<SubjectMemory[Name]>>;
export type Hit = ResultOf<'recall'>['hits'][number];
