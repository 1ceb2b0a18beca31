import { Heading } from '../../components/heading.js';
import { Empty, Loaded, LoadMore } from '../../components/states.js';
import type { Query } from '../../lib/route.js';
import { usePages } from '../../lib/use-query.js';

const PAGE = 20;

export function DocumentPage({ name, query: { scope } }: { name: string; query: Query }) {
  const sections = usePages(
    (memory, cursor) => memory.messages({ where: { document: name }, onlyScope: scope, cursor, limit: PAGE }),
    scope,
  );
  return (
    <>
      <Heading title={name}>The text that is searched, section by section.</Heading>
      <Loaded from={sections}>
        {(items) => (
          <div class="stack">
            {items.length === 0 && <Empty title="There is no such document">It may have been erased.</Empty>}
            {items.map(({ id, text, document }) => (
              <article key={id} class="conversation">
                {document?.page && <header>Page {document.page}</header>}
                <div class="turn whole">
                  <p dir="auto">{text}</p>
                </div>
              </article>
            ))}
            <LoadMore of={sections} />
          </div>
        )}
      </Loaded>
    </>
  );
}
