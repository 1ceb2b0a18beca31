import { useState } from 'preact/hooks';
import { useSession } from '../../lib/session.js';
import type { Memory } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';
import { capitalised } from '../../lib/words.js';
import { Dialog } from '../../parts/dialog.js';
import { Problem } from '../../parts/states.js';
import { EraseDialog } from './erase-dialog.js';

const CHANGES = {
  correct: {
    from: ['active', 'resolved'],
    done: 'Corrected.',
    effect: 'The old wording stays in its history.',
  },
  resolve: {
    from: ['active'],
    done: 'Resolved.',
    effect: 'It is settled, and agents are no longer told of it. You can reopen it.',
  },
  reopen: { from: ['resolved'], done: 'Reopened.', effect: 'It becomes active again.' },
  retract: {
    from: ['active', 'resolved'],
    done: 'Retracted.',
    effect: "It is marked as no longer true, and keeps its history. This can't be undone.",
  },
};
type Change = keyof typeof CHANGES;

export function Actions({ target }: { target: Memory }) {
  const { memory, changed } = useSession();
  // The memory as it was when the dialog opened: a change by someone else meanwhile is a conflict.
  const [open, setOpen] = useState<{ dialog: Change | 'erase'; seen: Memory }>();
  const action = useAction();
  const onClose = () => setOpen(undefined);
  const confirm = () => action.run(() => memory.confirm(target.id).then(() => changed('Confirmed.')));
  return (
    <div class="stack">
      <div class="buttons">
        {target.current && (
          <button type="button" onClick={confirm}>
            Confirm
          </button>
        )}
        {(Object.keys(CHANGES) as Change[])
          .filter((change) => CHANGES[change].from.includes(target.state))
          .map((dialog) => (
            <button type="button" key={dialog} onClick={() => setOpen({ dialog, seen: target })}>
              {capitalised(dialog)}
            </button>
          ))}
        <button type="button" class="danger" onClick={() => setOpen({ dialog: 'erase', seen: target })}>
          Erase
        </button>
      </div>
      <Problem error={action.error} />
      {open?.dialog === 'erase' && (
        <EraseDialog selector={{ memoryId: target.id }} what="memory" onClose={onClose} />
      )}
      {open && open.dialog !== 'erase' && (
        <ChangeDialog change={open.dialog} target={open.seen} onClose={onClose} />
      )}
    </div>
  );
}

function ChangeDialog({ change, target, onClose }: { change: Change; target: Memory; onClose(): void }) {
  const { memory, changed } = useSession();
  async function submit(field: (name: string) => string): Promise<void> {
    const options = { reason: field('reason') || undefined, expectedChangeId: target.changeId };
    const { action, reason } = await (change === 'correct'
      ? memory.correct(target.id, field('text'), options)
      : memory[change](target.id, options));
    changed(
      action === 'applied'
        ? CHANGES[change].done
        : `${action === 'held' ? 'Held for review' : 'Not changed'}. ${reason}`,
    );
  }
  const verb = capitalised(change);
  return (
    <Dialog
      title={`${verb} this memory`}
      verb={verb}
      danger={change === 'retract'}
      onSubmit={submit}
      onClose={onClose}
    >
      <p class="quiet">{CHANGES[change].effect}</p>
      {change === 'correct' && (
        <label class="field">
          <span>What it should say</span>
          <textarea name="text" rows={3} dir="auto" defaultValue={target.claim} required />
        </label>
      )}
      <label class="field">
        <span>Why (optional)</span>
        <input name="reason" dir="auto" autocomplete="off" />
      </label>
    </Dialog>
  );
}
