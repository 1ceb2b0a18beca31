import { useState } from 'preact/hooks';
import { useSession } from '../lib/session.js';
import type { Memory } from '../lib/types.js';
import { useAction } from '../lib/use-action.js';
import { capitalised, countMemories } from '../lib/words.js';
import { Dialog } from '../parts/dialog.js';
import { Suggesting } from '../parts/fields.js';
import { KeyButton } from '../parts/key-button.js';
import { Problem } from '../parts/states.js';
import { EraseDialog } from './erase-dialog.js';
import { REPAIRS, type RepairName, repairing } from './repairs.js';
import { ReturningAfter } from './returning.js';
import { CorrectDialog, ReasonField } from './wording-dialogs.js';

export type Offer = RepairName | 'correct' | 'erase';

interface Props {
  targets: Memory[];
  /** The buttons in order, each with its key if it has one. */
  offers: [name: Offer, shortcut?: string][];
  onDecided?(name: Offer): void;
}

/** A button for each repair that fits some of the targets. It is made to those that it fits. */
export function RepairButtons({ targets, offers, onDecided }: Props) {
  const { memory, decisions } = useSession();
  const action = useAction();
  const [open, setOpen] = useState<{ name: Offer; seen: Memory[] }>();

  async function begin(name: Offer, seen: Memory[]): Promise<void> {
    // Confirming one memory has no consequence to warn of.
    if (name === 'confirm' && seen.length === 1) {
      decisions.take(repairing(memory, name, seen));
      return onDecided?.(name);
    }
    // The person's own last decision must neither be left out of the preview, nor count as a conflict.
    // It may have landed too lately for the page to show it.
    const decided = seen.map(({ id }) => decisions.on(id, 0));
    await decisions.commit();
    const latest = seen.map((target, index) => (decided[index] ? memory.show(target.id) : target));
    setOpen({ name, seen: await Promise.all(latest) });
  }

  const dialog = open && {
    targets: open.seen,
    onDecided: () => onDecided?.(open.name),
    onClose: () => setOpen(undefined),
  };
  return (
    <>
      {offers.map(([name, shortcut]) => {
        const fitting = targets.filter((target) => fits(name, target));
        const isDone =
          name === 'confirm' && fitting.every(({ id }) => decisions.on(id)?.badge === REPAIRS.confirm.done);
        return (
          fitting.length > 0 && (
            <KeyButton
              key={name}
              label={capitalised(name)}
              shortcut={shortcut}
              danger={name === 'erase'}
              disabled={isDone}
              onPress={() => action.run(() => begin(name, fitting))}
            />
          )
        );
      })}
      <Problem error={action.error} />
      {dialog &&
        (open.name === 'erase' ? (
          <EraseDialog {...dialog} />
        ) : open.name === 'correct' ? (
          <CorrectDialog target={open.seen[0] as Memory} onClose={dialog.onClose} />
        ) : (
          <RepairDialog name={open.name} {...dialog} />
        ))}
    </>
  );
}

function fits(name: Offer, target: Memory): boolean {
  if (name === 'erase') return true;
  return name === 'correct' ? target.state !== 'retracted' : REPAIRS[name].applies(target);
}

interface DialogProps {
  name: RepairName;
  targets: Memory[];
  onDecided(): void;
  onClose(): void;
}

function RepairDialog({ name, targets, onDecided, onClose }: DialogProps) {
  const { memory, decisions, status } = useSession();
  async function submit(field: (name: string) => string): Promise<void> {
    const scope = field('scope');
    if (scope === '*') throw new Error('Name one scope.');
    decisions.take(repairing(memory, name, targets, { reason: field('reason') || undefined, scope }));
    onDecided();
  }
  const verb = capitalised(name);
  return (
    <Dialog
      title={`${verb} ${targets.length === 1 ? 'this memory' : countMemories(targets.length)}`}
      verb={verb}
      danger={name === 'retract'}
      onSubmit={submit}
      onClose={onClose}
    >
      <p class="quiet">{REPAIRS[name].effect}</p>
      {name === 'retract' && <ReturningAfter targets={targets} />}
      {name === 'move' ? (
        <Suggesting
          label="To the scope"
          name="scope"
          suggestions={[...new Set(['global', ...(status?.scopes ?? [])])]}
          required
        />
      ) : (
        name !== 'confirm' && <ReasonField />
      )}
    </Dialog>
  );
}
