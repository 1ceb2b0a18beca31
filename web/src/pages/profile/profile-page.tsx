import { Citation } from '../../components/citation.js';
import { DebouncedInput } from '../../components/fields.js';
import { Heading } from '../../components/heading.js';
import { Empty, Loaded, Notices } from '../../components/states.js';
import { capitalised } from '../../lib/format.js';
import { link, type Query, updateQuery } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import { useQuery } from '../../lib/use-query.js';

export function ProfilePage({ query: { speaker } }: { query: Query }) {
  const { memoryWith } = useSession();
  const profile = useQuery(() => memoryWith({ speaker: speaker?.trim() || undefined }).profile(), speaker);
  return (
    <>
      <Heading title="Profile">
        Filled in from the current memories. To change a value, correct its memory.
      </Heading>
      <Loaded from={profile}>
        {({ fields, notices }) =>
          Object.keys(fields).length === 0 ? (
            <Empty title="The profile has no fields yet">
              Describe them in plain words, under <code>profile</code> in the server's config file.
            </Empty>
          ) : (
            <>
              <search class="filters few">
                <DebouncedInput
                  type="text"
                  label="Whose"
                  placeholder="The user"
                  value={speaker}
                  onChange={(value) => updateQuery({ speaker: value })}
                />
              </search>
              <Notices notices={notices} />
              <dl class="profile">
                {Object.entries(fields).map(([name, field]) => (
                  <div key={name} class="row">
                    <dt>{capitalised(name)}</dt>
                    <dd>
                      <p class={field ? 'claim' : 'quiet'} dir="auto">
                        {field ? [field.value].flat().join(', ') : 'Not known'}
                      </p>
                      {field?.citations.map((quote) => (
                        <Citation
                          key={`${quote.episodeId} ${quote.start}`}
                          of={{ claim: '', evidence: [quote] }}
                        />
                      ))}
                    </dd>
                    <dd class="when">
                      {field?.memoryIds.map((id, index, { length }) => (
                        <a key={id} href={link('memories', id)}>
                          {length > 1 ? `Memory ${index + 1}` : 'Its memory'}
                        </a>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </>
          )
        }
      </Loaded>
    </>
  );
}
