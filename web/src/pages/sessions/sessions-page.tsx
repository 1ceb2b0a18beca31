import { Select } from '../../components/fields.js';
import { Heading } from '../../components/heading.js';
import { Empty, Loaded } from '../../components/states.js';
import { day, shortened } from '../../lib/format.js';
import { link, type Query, updateQuery } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { ResultOf } from '../../lib/types.js';
import { useQuery } from '../../lib/use-query.js';

const SHOWN = 30;

export function SessionsPage({ query: { scope } }: { query: Query }) {
  const { memoryWith, status } = useSession();
  const sessions = useQuery(() => memoryWith({ scope }).sessions({ limit: SHOWN }), scope);
  return (
    <>
      <Heading title="Sessions">What coding agents worked on lately, and where each stopped.</Heading>
      <search class="filters few">
        <Select
          label="Project"
          value={scope}
          options={[['', 'Any'], ...(status?.scopes ?? []).map((name): [string, string] => [name, name])]}
          onChange={(value) => updateQuery({ scope: value })}
        />
      </search>
      <Loaded from={sessions}>
        {({ items }) => (
          <div class="stack">
            {items.length === 0 && (
              <Empty title="No recent sessions">
                They appear once <code>sediment install</code> has connected a coding agent.
              </Empty>
            )}
            {items.map((item) => (
              <SessionCard key={`${item.scope} ${item.conversation}`} {...item} />
            ))}
            {items.length === SHOWN && <p class="quiet">These are the latest {SHOWN}.</p>}
          </div>
        )}
      </Loaded>
    </>
  );
}

function SessionCard(session: ResultOf<'sessions'>['items'][number]) {
  const { scope, branch, request, last, files, todos, failing } = session;
  const details = {
    [last.role === 'user' ? 'Last request' : 'Last reply']:
      last.id !== request.id && shortened(last.text, 600),
    'Still to do': todos.join('\n'),
    'Still failing': failing.join('\n'),
    'Files edited': files.join(', '),
  };
  return (
    <article class="session stack">
      <header>
        <p class="quiet">
          {day(last.at ?? last.recordedAt)} · <bdi>{scope}</bdi>
          {branch && ` · on ${branch}`}
        </p>
        <h2>
          <a class="claim" dir="auto" href={link('messages', request.id)}>
            {shortened(request.text, 200)}
          </a>
        </h2>
      </header>
      <div>
        <dl>
          {Object.entries(details).map(
            ([name, value]) =>
              value && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd dir="auto">{value}</dd>
                </div>
              ),
          )}
        </dl>
        <a href={link('messages', last.id)}>Read where it stopped</a>
      </div>
    </article>
  );
}
