import { useState } from 'preact/hooks';
import { Conversation } from '../../components/conversation.js';
import { Heading } from '../../components/heading.js';
import { codeOf } from '../../lib/errors.js';
import { goBack } from '../../lib/history-state.js';
import { link, type Query } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import { useQuery } from '../../lib/use-query.js';
import { EraseDialog } from '../../repairs/erase-dialog.js';

const MOST_AROUND = 100;

export function MessagePage({ id, query: { start, end } }: { id: string; query: Query }) {
  const [around, setAround] = useState(3);
  const [erasing, setErasing] = useState(false);
  const { canWrite } = useSession();
  const { error } = useQuery((memory) => memory.episodes(id), id);
  if (codeOf(error) === 'not_found') {
    return (
      <Heading title="There is no such message">
        It may have been erased, or belong to another subject.{' '}
        <a href={link('memories')}>Go to the memories</a>
      </Heading>
    );
  }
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
          {canWrite && (
            <button type="button" class="danger" onClick={() => setErasing(true)}>
              Erase this message
            </button>
          )}
        </div>
      </div>
      {erasing && (
        <EraseDialog
          text={{ id, noun: 'message', selector: { episodeId: id } }}
          onDecided={() => goBack(link('memories'))}
          onClose={() => setErasing(false)}
        />
      )}
    </>
  );
}
