import { useState } from 'preact/hooks';
import type { Query } from '../../lib/route.js';
import { Conversation } from '../../parts/conversation.js';
import { Heading } from '../../parts/heading.js';
import { EraseDialog } from './erase-dialog.js';

const MOST_AROUND = 100;

export function MessagePage({ id, query: { start, end } }: { id: string; query: Query }) {
  const [around, setAround] = useState(3);
  const [erasing, setErasing] = useState(false);
  const span = start && end ? { start: Number(start), end: Number(end) } : undefined;
  return (
    <>
      <Heading title="A message">As it was said, among the turns around it.</Heading>
      <div class="stack">
        <Conversation episodeId={id} span={span} around={around} whole />
        <div class="buttons">
          {around < MOST_AROUND && (
            <button type="button" onClick={() => setAround(Math.min(around * 3, MOST_AROUND))}>
              Show more turns
            </button>
          )}
          <button type="button" class="danger" onClick={() => setErasing(true)}>
            Erase this message
          </button>
        </div>
      </div>
      {erasing && (
        <EraseDialog selector={{ episodeId: id }} what="message" onClose={() => setErasing(false)} />
      )}
    </>
  );
}
