import { useEffect, useRef } from 'preact/hooks';
import { Citation } from '../../components/citation.js';
import { KeyButton } from '../../components/key-button.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import { RestoredValuesPreview } from '../../repairs/restored-values.js';
import type { Case, ReviewAction, Side } from './cases.js';

interface Props {
  item: Case;
  chosen: boolean;
  onChoose(): void;
  onAction(action: ReviewAction): void;
}

export function CaseCard({
  item: { title, reason, left, right, retracts, actions },
  chosen,
  onChoose,
  onAction,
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
      {retracts && <RestoredValuesPreview targets={[retracts]} when="If you accept" />}
      {canWrite && (
        <div class="buttons">
          {actions.map((action) => (
            <KeyButton
              key={action.key}
              label={action.label}
              shortcut={chosen ? action.key : undefined}
              onPress={() => onAction(action)}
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
      <Citation of={{ claim, evidence }} />
    </div>
  );
}
