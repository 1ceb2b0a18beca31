import { useLayoutEffect, useState } from 'preact/hooks';
import { useSession } from '../../lib/session.js';
import { useAction } from '../../lib/use-action.js';
import { useQuery } from '../../lib/use-query.js';
import { Dialog } from '../../parts/dialog.js';
import { Heading } from '../../parts/heading.js';
import { Empty, Loaded, Problem } from '../../parts/states.js';
import { CaseCard } from './case-card.js';
import { type Case, loadCases, type Verdict } from './cases.js';

export function ReviewPage() {
  const { changed } = useSession();
  const waiting = useQuery(loadCases);
  const action = useAction();
  // By id, so that a case which arrives meanwhile can't slip under the next key press.
  const [chosen, setChosen] = useState({ id: '', place: 0 });
  const [rewording, setRewording] = useState<Verdict>();

  // A decided case leaves at once, so that the next key press needn't wait for the list to reload.
  const [decided, setDecided] = useState<Case[]>([]);

  const cases = waiting.data?.cases.filter((item) => !decided.includes(item)) ?? [];
  const found = cases.findIndex(({ id }) => id === chosen.id);
  const place = found >= 0 ? found : Math.min(chosen.place, cases.length - 1);

  function choose(next: number): void {
    const id = cases[next]?.id;
    if (id && id !== chosen.id) setChosen({ id, place: next });
  }

  async function carryOut(verdict: Verdict, claim?: string): Promise<void> {
    await verdict.act(claim);
    setDecided((earlier) => [...earlier, ...cases.filter(({ verdicts }) => verdicts.includes(verdict))]);
    changed(verdict.done);
  }

  function decide(verdict: Verdict): void {
    if (verdict.reword) setRewording(verdict);
    else void action.run(() => carryOut(verdict));
  }

  useLayoutEffect(() => {
    choose(place);
    function onKey(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
      if (event.key === 'j' || event.key === 'k') choose(place + (event.key === 'j' ? 1 : -1));
      const verdict = cases[place]?.verdicts.find(({ key }) => key === event.key);
      if (!verdict || event.repeat) return;
      event.preventDefault();
      decide(verdict);
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });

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
        {({ more }) => (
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
                onVerdict={decide}
              >
                {index === place && <Problem error={action.error} />}
              </CaseCard>
            ))}
            {more && <p class="quiet">More follow as these are decided.</p>}
          </div>
        )}
      </Loaded>
      {rewording && (
        <Dialog
          title="Accept it in other words"
          verb="Accept"
          onSubmit={(field) => carryOut(rewording, field('claim'))}
          onClose={() => setRewording(undefined)}
        >
          <label class="field">
            <span>What it should say</span>
            <textarea name="claim" rows={3} dir="auto" defaultValue={rewording.reword} required />
          </label>
        </Dialog>
      )}
    </>
  );
}
