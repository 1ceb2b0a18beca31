import { useState } from 'preact/hooks';
import { Dialog } from '../components/dialog.js';
import { Autocomplete } from '../components/fields.js';
import { KeyButton } from '../components/key-button.js';
import { ErrorMessage } from '../components/states.js';
import { capitalised, countMemories } from '../lib/format.js';
import { useSession } from '../lib/session.js';
import type { Memory } from '../lib/types.js';
import { useAction } from '../lib/use-action.js';
import { EraseDialog } from './erase-dialog.js';
import { REPAIRS, type RepairName, repairWrite } from './repairs.js';
import { RestoredValuesPreview } from './restored-values.js';
import { CorrectDialog, ReasonField } from './wording-dialogs.js';

type RepairButtonName = RepairName | 'correct' | 'erase';

interface Props {
  targets: Memory[];
  /** The buttons in order, each with its key if it has one. */
  buttons: [name: RepairButtonName, shortcut?: string][];
  onDecided?(name: RepairButtonName): void;
}

/** A button for each repair that applies to any of the targets. It acts only on the targets that it applies to. */
export function RepairButtons({ targets, buttons, onDecided }: Props) {
  const { memory, writes } = useSession();
  const action = useAction();
  const [open, setOpen] = useState<{ name: RepairButtonName; seen: Memory[] }>();

  async function begin(name: RepairButtonName, seen: Memory[]): Promise<void> {
    // Confirming one memory is harmless, so it needs no dialog.
    if (name === 'confirm' && seen.length === 1) {
      writes.defer(repairWrite(memory, name, seen));
      return onDecided?.(name);
    }
    // Send the held write and reload the targets that it or another recent write changed. Otherwise the
    // preview would miss those changes, and the server would report them as conflicts.
    const pending = seen.map(({ id }) => writes.pendingFor(id, 0));
    await writes.flush();
    const latest = seen.map((target, index) => (pending[index] ? memory.show(target.id) : target));
    setOpen({ name, seen: await Promise.all(latest) });
  }

  const dialog = open && {
    targets: open.seen,
    onDecided: () => onDecided?.(open.name),
    onClose: () => setOpen(undefined),
  };
  return (
    <>
      {buttons.map(([name, shortcut]) => {
        const fitting = targets.filter((target) => fits(name, target));
        const isDone =
          name === 'confirm' &&
          fitting.every(({ id }) => writes.pendingFor(id)?.badge === REPAIRS.confirm.done);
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
      <ErrorMessage error={action.error} />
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

function fits(name: RepairButtonName, target: Memory): boolean {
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
  const { memory, writes, status } = useSession();
  async function submit(field: (name: string) => string): Promise<void> {
    const scope = field('scope');
    if (scope === '*') throw new Error('Name one scope.');
    writes.defer(repairWrite(memory, name, targets, { reason: field('reason') || undefined, scope }));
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
      {name === 'retract' && <RestoredValuesPreview targets={targets} />}
      {name === 'move' ? (
        <Autocomplete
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
