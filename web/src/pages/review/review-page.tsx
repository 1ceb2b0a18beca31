import { useLayoutEffect, useState } from 'preact/hooks';
import { useSession } from '../../lib/session.js';
import { useKeys } from '../../lib/use-keys.js';
import { quoted } from '../../lib/words.js';
import { Dialog } from '../../parts/dialog.js';
import { Heading } from '../../parts/heading.js';
import { Empty, Loaded } from '../../parts/states.js';
import { CaseCard } from './case-card.js';
import { type Case, useCases, type Verdict } from './cases.js';

export function ReviewPage() {
  const { decisions } = useSession();
  const waiting = useCases();
  const { data: cases = [], more } = waiting;
  // By id, so that a case which arrives meanwhile can't slip under the next key press.
  const [chosen, setChosen] = useState({ id: '', place: 0 });
  const [rewording, setRewording] = useState<{ item: Case; verdict: Verdict }>();

  const found = cases.findIndex(({ id }) => id === chosen.id);
  const place = found >= 0 ? found : Math.min(chosen.place, cases.length - 1);

  function choose(next: number): void {
    const id = cases[next]?.id;
    if (id && id !== chosen.id) setChosen({ id, place: next });
  }

  function decide({ id, left }: Case, { done, act }: Verdict, claim?: string): void {
    const steps = [{ id, name: quoted(claim ?? left.claim), act: () => act(claim) }];
    decisions.take({ text: done, badge: 'decided', steps });
  }

  async function reword(field: (name: string) => string): Promise<void> {
    if (rewording) decide(rewording.item, rewording.verdict, field('claim'));
  }

  useLayoutEffect(() => choose(place));
  useKeys({ j: () => choose(place + 1), k: () => choose(place - 1) });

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
                chosen={index === place}
                onChoose={() => choose(index)}
                onVerdict={(verdict) =>
                  verdict.reword ? setRewording({ item, verdict }) : decide(item, verdict)
                }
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
              defaultValue={rewording.verdict.reword}
              required
            />
          </label>
        </Dialog>
      )}
    </>
  );
}
