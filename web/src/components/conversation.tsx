import { day, locationInDocument, shortened, speakerOf } from '../lib/format.js';
import { link } from '../lib/route.js';
import type { Episode, Evidence } from '../lib/types.js';
import { useQuery } from '../lib/use-query.js';
import { Loaded } from './states.js';

type Span = Pick<Evidence, 'start' | 'end'>;

/** How many characters are shown on each side of a quote, and of a neighbouring turn. */
const MARGIN = 400;

interface Props {
  episodeId: string;
  span?: Span;
  around: number;
  /** Shows every turn in full. */
  whole?: boolean;
}

/** A message among the turns around it, with a quote highlighted. */
export function Conversation({ episodeId, span, around, whole }: Props) {
  const turns = useQuery((memory) => memory.episodes(episodeId, { around }), [episodeId, around]);
  return (
    <Loaded from={turns}>
      {({ items }) => {
        const { conversation, at, metadata, document } = items.find(({ id }) => id === episodeId) ?? {};
        const query = { start: span?.start.toString(), end: span?.end.toString() };
        return (
          <article class="conversation">
            <header>
              <span>
                <bdi title={conversation ?? undefined}>
                  {(document && (locationInDocument(document) || document.name)) ||
                    metadata?.title ||
                    (conversation ?? 'Said on its own')}
                </bdi>
                {at && ` · ${day(at)}`}
              </span>
              {!whole && <a href={link('messages', episodeId, query)}>Read around it</a>}
            </header>
            {items.map((turn) => (
              <div key={turn.id} class={turn.id === episodeId ? 'turn cited' : 'turn'}>
                <b dir="auto">{speakerOf(turn)}</b>
                <TurnText
                  turn={turn}
                  span={turn.id === episodeId ? span : undefined}
                  margin={whole ? Infinity : MARGIN}
                />
              </div>
            ))}
          </article>
        );
      }}
    </Loaded>
  );
}

function TurnText({ turn: { text }, span, margin }: { turn: Episode; span?: Span; margin: number }) {
  if (!span) return <p dir="auto">{shortened(text, margin)}</p>;
  const from = Math.max(0, span.start - margin);
  return (
    <p dir="auto">
      {from > 0 && '…'}
      {text.slice(from, span.start)}
      <mark>{text.slice(span.start, span.end)}</mark>
      {shortened(text.slice(span.end), margin)}
    </p>
  );
}
