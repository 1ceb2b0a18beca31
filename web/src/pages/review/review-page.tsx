import { useLayoutEffect, useState } from 'preact/hooks';
import { Dialog } from '../../components/dialog.js';
import { Heading } from '../../components/heading.js';
import { Empty, Loaded } from '../../components/states.js';
import { quoted } from '../../lib/format.js';
import { useSession } from '../../lib/session.js';
import { useKeys } from '../../lib/use-keys.js';
import { CaseCard } from './case-card.js';
import { type Case, type ReviewAction, useCases } from './cases.js';

export function ReviewPage() {
  const { writes } = useSession();
  const waiting = useCases();
  const { data: cases = [], more } = waiting;
  // The selection is kept by id, so that a newly arrived case can't receive a key press meant for another.
  const [chosen, setChosen] = useState({ id: '', position: 0 });
  const [rewording, setRewording] = useState<{ item: Case; action: ReviewAction }>();

  const found = cases.findIndex(({ id }) => id === chosen.id);
  const position = found >= 0 ? found : Math.min(chosen.position, cases.length - 1);

  function choose(next: number): void {
    const id = cases[next]?.id;
    if (id && id !== chosen.id) setChosen({ id, position: next });
  }

  function decide({ id, left }: Case, { done, act }: ReviewAction, claim?: string): void {
    const steps = [{ id, name: quoted(claim ?? left.claim), act: () => act(claim) }];
    writes.defer({ text: done, badge: 'decided', steps });
  }

  async function reword(field: (name: string) => string): Promise<void> {
    if (rewording) decide(rewording.item, rewording.action, field('claim'));
  }

  useLayoutEffect(() => choose(position));
  useKeys({ j: () => choose(position + 1), k: () => choose(position - 1) });

  return (
    <>
      <Heading title="Review">
        What Sediment won't decide on its own.
        <span class="wide-only">
          {' '}
          <kbd>j</kbd> and <kbd>k</kbd> move, and the key on a button presses it.
        </span>
      </Heading>
      <Loaded from={waiting}>
        {() => (
          <div class="stack">
            {cases.length === 0 && !more && (
              <Empty title="Nothing waits for you">
                When an agent would overrule you, or two memories disagree, it shows up here.
              </Empty>
            )}
            {cases.map((item, index) => (
              <CaseCard
                key={item.id}
                item={item}
                chosen={index === position}
                onChoose={() => choose(index)}
                onAction={(action) => (action.reword ? setRewording({ item, action }) : decide(item, action))}
              />
            ))}
            {more && <p class="quiet">More follow as these are decided.</p>}
          </div>
        )}
      </Loaded>
      {rewording && (
        <Dialog
          title="Accept it in other words"
          verb="Accept"
          onSubmit={reword}
          onClose={() => setRewording(undefined)}
        >
          <label class="field">
            <span>What it should say</span>
            <textarea
              name="claim"
              rows={3}
              dir="auto"
              maxLength={2_000}
              defaultValue={rewording.action.reword}
              required
            />
          </label>
        </Dialog>
      )}
    </>
  );
}

export function ReviewCount() {
  const { data, more } = useCases();
  if (!data?.length) return null;
  return (
    <span class="count">
      {data.length}
      {more && '+'}
    </span>
  );
}
