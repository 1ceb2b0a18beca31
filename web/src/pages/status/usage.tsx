import { Loaded } from '../../components/states.js';
import type { ResultOf } from '../../lib/types.js';
import { useQuery } from '../../lib/use-query.js';

const DAYS = 30;
const COLUMNS = { calls: 'Calls', failures: 'Failed', inputTokens: 'Tokens in', outputTokens: 'Tokens out' };
type Column = keyof typeof COLUMNS;
type Item = ResultOf<'usage'>['items'][number];

export function Usage() {
  const usage = useQuery((memory) => memory.usage({ days: DAYS }));
  return (
    <section class="stack">
      <h2>Model usage</h2>
      <Loaded from={usage}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="quiet">No language model has been called for this subject in the last {DAYS} days.</p>
          ) : (
            <table>
              <thead>
                <tr>
                  <th>Last {DAYS} days</th>
                  {Object.values(COLUMNS).map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {[...new Set(items.map(labelOf))].map((use) => (
                  <Totals key={use} name={use} items={items.filter((item) => labelOf(item) === use)} />
                ))}
              </tbody>
              <tfoot>
                <Totals name="In all" items={items} />
              </tfoot>
            </table>
          )
        }
      </Loaded>
    </section>
  );
}

function Totals({ name, items }: { name: string; items: Item[] }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {(Object.keys(COLUMNS) as Column[]).map((column) => (
        <td key={column}>{items.reduce((sum, item) => sum + item[column], 0).toLocaleString('en')}</td>
      ))}
    </tr>
  );
}

function labelOf({ model, purpose }: Item): string {
  return `${model} · ${purpose}`;
}
