import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { link } from '../../lib/route.js';
import type { Evidence } from '../../lib/types.js';
import { day, shortened } from '../../lib/words.js';
import type { Case, Side, Verdict } from './cases.js';

interface Props {
  item: Case;
  chosen: boolean;
  onChoose(): void;
  onVerdict(verdict: Verdict): void;
  children: ComponentChildren;
}

export function CaseCard({
  item: { title, reason, left, right, verdicts },
  chosen,
  onChoose,
  onVerdict,
  children,
}: Props) {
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
      {children}
      <div class="buttons">
        {verdicts.map((verdict) => (
          <button
            type="button"
            key={verdict.key}
            aria-keyshortcuts={chosen ? verdict.key : undefined}
            onClick={() => onVerdict(verdict)}
          >
            {verdict.label}
            {chosen && <kbd class="wide-only">{verdict.key}</kbd>}
          </button>
        ))}
      </div>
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
      {evidence && (
        <p class="source">
          {!claim.includes(evidence.quote) && (
            <>
              <q dir="auto">{shortened(evidence.quote, 240)}</q>{' '}
            </>
          )}
          <a
            href={link('messages', evidence.episodeId, {
              start: String(evidence.start),
              end: String(evidence.end),
            })}
          >
            {sourceOf(evidence)}
            {evidence.at && `, ${day(evidence.at)}`}
          </a>
        </p>
      )}
    </div>
  );
}

function sourceOf({ origin, speaker }: Evidence): string {
  if (origin === 'model') return 'An agent';
  return speaker ?? (origin === 'human' ? 'The user' : 'The source');
}
