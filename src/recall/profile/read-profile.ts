import { nowMs } from '../../ledger/binding.js';
import { onlyPerson, peopleOf } from '../../ledger/episodes/read-episodes.js';
import { digest } from '../../ledger/keys.js';
import { loadMemories } from '../../ledger/memories.js';
import {
  citedBy,
  nextChangeByTime,
  readProfiles,
  readVisibleRevision,
  type StoredProfile,
  saveProfile,
} from '../../ledger/profiles.js';
import { listScopes } from '../../ledger/surfaces.js';
import { throwIfAborted } from '../../memory/errors.js';
import type { FieldDefinition, Profile, ProfileField } from '../../memory/records/profile.js';
import { nameKey } from '../../memory/records/statement.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { ALL_SCOPES, GLOBAL_SCOPE, UNNAMED_USER } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';

/** A profile that was filled without one of its models is kept this long, and then tried again. */
const DEGRADED_MS = 60_000;

const UNDEFINED = 'No profile is defined. Give its fields in the "profile" setting.';
const NOBODY =
  'Several people speak in this subject, so "the user" is none of them. Give `speaker` to say whose profile it is.';

/** The stored profile if it still holds, which takes no model and no search index. Otherwise it is filled first. */
export async function readProfile(caller: Workspace, options: LongRunning = {}): Promise<Profile> {
  const definitions = caller.settings.profile?.fields ?? [];
  if (definitions.length === 0) return { fields: {}, notices: [UNDEFINED] };
  const people = await peopleOf(caller);
  const person = await personOf(caller, people);
  // A scope that has never held a memory sees just what the global one does.
  const hasOwn = caller.scope === ALL_SCOPES || (await listScopes(caller)).includes(caller.scope);
  const workspace = hasOwn ? caller : { ...caller, scope: GLOBAL_SCOPE };

  let [profile] = await readProfiles(workspace, { scope: workspace.scope, person });
  if (!profile || !(await holds(workspace, profile))) {
    profile = await fillProfile(workspace, person, options);
    // Saved only for known people, so that a reader can't add rows without limit.
    if (profile.revision > 0 && [UNNAMED_USER, ...people].includes(person))
      await saveProfile(workspace, profile);
  }

  // Loaded last, so that what was changed or erased in the meantime is left out.
  const loaded = await loadMemories(workspace, citedBy(profile.fields));
  const memories = new Map(loaded.filter(({ current }) => current).map((memory) => [memory.id, memory]));
  const fields = definitions.map(({ name, many }, index): [string, ProfileField | null] => {
    const values = profile.fields[index]?.values.filter(({ memoryIds }) =>
      memoryIds.every((id) => memories.has(id)),
    );
    if (!values?.[0]) return [name, null];
    const memoryIds = citedBy([{ values }]);
    const citations = memoryIds.flatMap((id) => memories.get(id)?.evidence[0] ?? []);
    return [name, { value: many ? values.map(({ value }) => value) : values[0].value, memoryIds, citations }];
  });
  const isNobody = person === UNNAMED_USER && caller.speaker === undefined && people.length > 1;
  return { fields: Object.fromEntries(fields), notices: [...profile.notices, ...(isNobody ? [NOBODY] : [])] };
}

/** Fills the subject's own profile and each that has been read, so that the next read finds it ready. */
export async function refreshProfiles(owner: Workspace, options: LongRunning): Promise<string[]> {
  if (!owner.settings.profile?.fields.length) return [];
  const notices: string[] = [];
  for (const stored of await readProfiles(owner)) {
    const workspace = { ...owner, scope: stored.scope };
    if (stored.notices.length === 0 && (await holds(workspace, stored))) continue;
    const profile = await fillProfile(workspace, stored.person, options);
    await saveProfile(workspace, profile);
    notices.push(...profile.notices);
  }
  const own = await readProfile({ ...owner, scope: GLOBAL_SCOPE }, options);
  return [...new Set([...notices, ...own.notices])].filter((notice) => notice !== NOBODY);
}

/** Whom "the user" means: the given speaker, the only one, or the one whom the subject is named after. */
async function personOf(workspace: Workspace, people: string[]): Promise<string> {
  const namesake = people.find((name) => nameKey(name) === nameKey(workspace.subject));
  return workspace.speaker ?? (await onlyPerson(workspace)) ?? namesake ?? UNNAMED_USER;
}

async function holds(
  workspace: Workspace,
  { person, revision, expiresAt, fields }: StoredProfile,
): Promise<boolean> {
  const wanted = workspace.settings.profile?.fields.map((field) => keyOf(workspace, field, person));
  return (
    String(wanted) === String(fields.map(({ definitionKey }) => definitionKey)) &&
    nowMs(workspace) < expiresAt &&
    revision === (await readVisibleRevision(workspace))
  );
}

function keyOf(
  { engine, settings }: Workspace,
  { description, many }: FieldDefinition,
  person: string,
): string {
  return digest(JSON.stringify([engine.name, settings.profile?.models, description, many, person]));
}

async function fillProfile(
  workspace: Workspace,
  person: string,
  { signal, onProgress }: LongRunning,
): Promise<StoredProfile> {
  const { fillField } = await import('./fill-field.js');
  const definitions = workspace.settings.profile?.fields ?? [];
  const revision = await readVisibleRevision(workspace);
  const nextChange = await nextChangeByTime(workspace);
  const earlier = (await readProfiles(workspace)).flatMap(({ fields }) => fields);
  const filled = [];
  for (const definition of definitions) {
    throwIfAborted(signal);
    const definitionKey = keyOf(workspace, definition, person);
    filled.push(
      await fillField(workspace, definition, { person, definitionKey, earlier, signal, onProgress }),
    );
    onProgress?.({ step: 'profile', done: filled.length, total: definitions.length });
  }
  const notices = [...new Set(filled.flatMap(({ notices }) => notices))];
  const expiresAt = notices.length > 0 ? Math.min(nextChange, nowMs(workspace) + DEGRADED_MS) : nextChange;
  return {
    scope: workspace.scope,
    person,
    revision,
    expiresAt,
    fields: filled.map(({ field }) => field),
    notices,
  };
}
