import type { Outcome } from 'sediment-memory';
import { Dialog } from '../components/dialog.js';
import { Autocomplete } from '../components/fields.js';
import { CONFLICT, forDisplay } from '../lib/errors.js';
import { nameOf, quoted } from '../lib/format.js';
import { useSession } from '../lib/session.js';
import type { Memory } from '../lib/types.js';
import { useQuery } from '../lib/use-query.js';
import { RestoredValuesPreview } from './restored-values.js';

const REDACTED = '[redacted]';
const LONGEST = { text: 10_000, reason: 2_000 };

type Field = (name: string) => string;

/** Adds a memory. Its text is stored as a message of its own, so Undo erases that message. */
export function AddDialog({ onClose }: { onClose(): void }) {
  const { memory, memoryWith, writes, status } = useSession();
  const submit = (field: Field) =>
    writes.sendNow(async () => {
      const writer = memoryWith({
        speaker: field('speaker') || undefined,
        scope: field('scope') || undefined,
      });
      const { results, episodeId } = await writer.remember(field('text'));
      return { text: describe(results, 'Remembered'), undo: () => memory.erase({ episodeId }) };
    });
  return (
    <Dialog title="Add a memory" verb="Remember" onSubmit={submit} onClose={onClose}>
      <Wording label="What should be remembered?" />
      <Autocomplete label="Scope (optional)" name="scope" placeholder="global" suggestions={status?.scopes} />
    </Dialog>
  );
}

export function CorrectDialog({ target, onClose }: { target: Memory; onClose(): void }) {
  const { memory, memoryWith, writes } = useSession();
  const { id, changeId: expectedChangeId } = target;
  async function submit(field: Field): Promise<void> {
    const text = field('text');
    // Check for a conflict now, while the dialog is open and the user's text is still in it.
    if ((await memory.show(id)).changeId !== expectedChangeId) throw new Error(CONFLICT);
    async function act(): Promise<void> {
      const writer = memoryWith({ speaker: field('speaker') || undefined });
      const outcome = await writer.correct(id, text, {
        reason: field('reason') || undefined,
        expectedChangeId,
      });
      if (outcome.action !== 'applied' || wasRedacted(outcome))
        writes.warn(describe([outcome], 'Corrected to'));
    }
    writes.defer({
      text: `Corrected to ${quoted(text)}`,
      badge: 'corrected',
      claim: text,
      steps: [{ id, name: `The memory that you corrected to “${text}”`, act }],
    });
  }
  return (
    <Dialog title="Correct this memory" verb="Correct" onSubmit={submit} onClose={onClose}>
      <p class="quiet">The old wording stays in its history.</p>
      <Wording label="What it should say" text={target.claim} />
      <ReasonField />
      <RestoredValuesPreview targets={[target]} when="If the new words are about something else" />
    </Dialog>
  );
}

export function ReasonField() {
  return (
    <label class="field">
      <span>Why (optional)</span>
      <input name="reason" dir="auto" maxLength={LONGEST.reason} autocomplete="off" />
    </label>
  );
}

function Wording({ label, text }: { label: string; text?: string }) {
  const people = useQuery((memory) => memory.entities({ type: 'person', limit: 20 }));
  return (
    <>
      <label class="field">
        <span>{label}</span>
        <textarea name="text" rows={3} dir="auto" maxLength={LONGEST.text} defaultValue={text} required />
      </label>
      <Autocomplete
        label="Who “I” is (optional)"
        name="speaker"
        placeholder="Work it out"
        suggestions={people.data?.items.map(({ name }) => name)}
      />
    </>
  );
}

const wasRedacted = ({ claim }: Outcome) => claim.includes(REDACTED);

/** Summarises the outcomes of a write, quoting the claims as they were stored. */
function describe(outcomes: Outcome[], applied: string): string {
  const verbs: Partial<Record<Outcome['action'], string>> = {
    applied,
    held: 'Held for review:',
    duplicate: 'Known already:',
    already_covered: 'Known already:',
  };
  const told = [...new Set(outcomes.map(({ action }) => action))].map((action) => {
    const alike = outcomes.filter((outcome) => outcome.action === action);
    const verb = verbs[action];
    return verb ? `${verb} ${nameOf(alike)}` : `Not kept: ${forDisplay(alike[0]?.reason ?? '')}`;
  });
  return `${outcomes.some(wasRedacted) ? 'What looked like a secret was removed. ' : ''}${told.join(' · ')}`;
}
