import { useEffect, useRef } from 'preact/hooks';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import { KeyButton } from '../../parts/key-button.js';
import { Source } from '../../parts/source.js';
import { ReturningAfter } from '../../repairs/returning.js';
import type { Case, Side, Verdict } from './cases.js';

interface Props {
  item: Case;
  chosen: boolean;
  onChoose(): void;
  onVerdict(verdict: Verdict): void;
}

export function CaseCard({
  item: { title, reason, left, right, retracts, verdicts },
  chosen,
  onChoose,
  onVerdict,
}: Props) {
  const { canWrite } = useSession();
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (chosen && !card.current?.contains(document.activeElement)) card.current?.focus();
  }, [chosen]);
  return (
    <article ref={card} class="case" tabIndex={-1} aria-current={chosen} onFocusIn={onChoose}>
      <header>
        <h2>{title}</h2>
        <p class="quiet">{reason}</p>
      </header>
      <div class="sides">
        <SideView {...left} />
        <div class="stack">
          {right.map((side) => (
            <SideView key={side.title + side.memoryId} {...side} />
          ))}
          {right.length === 0 && <p class="side quiet">It would replace nothing.</p>}
        </div>
      </div>
      {retracts && <ReturningAfter targets={[retracts]} when="If you accept" />}
      {canWrite && (
        <div class="buttons">
          {verdicts.map((verdict) => (
            <KeyButton
              key={verdict.key}
              label={verdict.label}
              shortcut={chosen ? verdict.key : undefined}
              onPress={() => onVerdict(verdict)}
            />
          ))}
        </div>
      )}
    </article>
  );
}

function SideView({ title, claim, evidence, memoryId }: Side) {
  return (
    <div class="side">
      <h3>{title}</h3>
      {memoryId ? (
        <a class="claim" dir="auto" href={link('memories', memoryId)}>
          {claim}
        </a>
      ) : (
        <p class="claim" dir="auto">
          {claim}
        </p>
      )}
      <Source of={{ claim, evidence }} />
    </div>
  );
}
