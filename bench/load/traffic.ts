import type { RemoteStore } from '../../src/http/client/index.js';
import type { SubjectMemory } from '../../src/index.js';
import { pick } from '../shared/seeded-random.js';

const SUBJECTS = 200;
const THINGS = 'kayaks orchids chess pottery jazz olives rowing maps bees sourdough'.split(' ');
const PLACES = 'Porto Ghent Oslo Kyoto Lima Perth'.split(' ');

/** Every text of a subject holds its tag, so a reply with another's tag has crossed subjects. */
const TAG = /tenant\d+x/gi;

const MIX = [
  'add',
  'add',
  'add',
  'recall',
  'recall',
  'recall',
  'recall',
  'context',
  'list',
  'remember',
] as const;
export type Call = (typeof MIX)[number];

export class Traffic {
  readonly times = new Map<Call, number[]>(MIX.map((call) => [call, []]));
  readonly errors: Record<string, number> = {};
  /** Acknowledged messages, by subject. */
  readonly written = new Map<string, number>();
  readonly tags = { own: 0, foreign: 0 };

  /** One client, which sends its next request as soon as it has a reply. */
  async run(servers: RemoteStore[], random: () => number, until: number): Promise<void> {
    while (performance.now() < until) {
      const [call, subject] = [pick(MIX, random), `tenant${Math.floor(random() * SUBJECTS)}x`];
      const start = performance.now();
      try {
        const reply = await send(pick(servers, random).subject(subject), call, subject, random);
        this.times.get(call)?.push(performance.now() - start);
        const added = call === 'add' ? 2 : Number(call === 'remember');
        this.written.set(subject, (this.written.get(subject) ?? 0) + added);
        for (const tag of JSON.stringify(reply).match(TAG) ?? [])
          this.tags[tag.toLowerCase() === subject ? 'own' : 'foreign'] += 1;
      } catch (error) {
        const { code = 'other' } = error as { code?: string };
        this.errors[code] = (this.errors[code] ?? 0) + 1;
      }
    }
  }
}

function send(memory: SubjectMemory, call: Call, tag: string, random: () => number): Promise<unknown> {
  const [thing, place] = [pick(THINGS, random), pick(PLACES, random)];
  switch (call) {
    case 'add':
      return memory.add([
        {
          role: 'user',
          name: tag,
          content: pick(
            [`I live in ${place}.`, `I love ${thing}.`, `Where in ${place} can I find ${thing}?`],
            random,
          ),
        },
        {
          role: 'assistant',
          content: `Thanks, ${tag}. There is plenty to say about ${thing}, and ${place} is a good place to begin.`,
        },
      ]);
    case 'remember':
      return memory.remember(`The ${tag} club for ${thing} meets in ${place}.`);
    case 'list':
      return memory.list({ limit: 20 });
    default:
      return memory[call](`What do we know about ${thing} in ${place}?`);
  }
}
