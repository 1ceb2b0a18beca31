import type { NewCandidate } from '../../../memory/records/candidate.js';
import { type Draft, nameKey, type Statement } from '../../../memory/records/statement.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import type { ExtractedMemory } from '../../../roles.js';
import type { Workspace } from '../../../workspace.js';
import {
  allPassages,
  type ExtractionInput,
  isFirstHand,
  type Passage,
  speakerOf,
  speakersOf,
} from '../input.js';
import { blocks, type Doubt, doubtAbout } from './doubts.js';
import { type Evidence, type Quote, spansOf } from './evidence.js';
import { statesSameValue } from './misreadings.js';
import { lookUp, Rejection } from './rejection.js';
import { withDatesSpelledOut } from './valid-time.js';

const MEANS_SPEAKER = /^(?:(?:the )?(?:user|owner|speaker)|i|me)$/;

/** An item that has passed the checks that reject outright. It may still have a doubt. */
export interface Proposed {
  candidate: NewCandidate;
  evidence: Evidence;
  /** The stored statement that it would replace or refine. */
  known?: Statement;
  doubt?: Doubt;
}

/** The state and the final checks that all the items of one reply share. */
export class Checker {
  readonly speakers: string[];
  readonly #readings = new Map<Passage, ExtractedMemory[]>();

  constructor(
    readonly workspace: Workspace,
    readonly input: ExtractionInput,
    readonly signal?: AbortSignal,
  ) {
    this.speakers = speakersOf(allPassages(input));
  }

  private cited(ids: string[]): Passage[] {
    return ids.map((id) => lookUp(this.input.passages, id, 'evidence_episode_ids'));
  }

  textOf(ids: string[]): string {
    return this.cited(ids)
      .map(({ text }) => text)
      .join('\n');
  }

  /** The name under which a subject's facts are kept. "The user" is whoever speaks in the cited episodes. */
  resolve(name: string, ids: string[]): string {
    const key = nameKey(name);
    if (MEANS_SPEAKER.test(key)) return speakersOf(this.cited(ids))[0] ?? this.speakers[0] ?? UNNAMED_USER;
    const { entities } = this.input;
    return (
      (entities.get(name) ?? [...entities.values()].find((entity) => nameKey(entity.name) === key))?.name ??
      name
    );
  }

  /** The statements that the local engine extracts from the quoted words, to compare with the model's. */
  async readings({ passage, start, end }: Quote): Promise<Draft[]> {
    if (!isFirstHand(passage)) return [];
    let memories = this.#readings.get(passage);
    if (!memories) {
      const turn = { speaker: speakerOf(passage), text: passage.text, at: passage.episode.at ?? undefined };
      ({ memories } = await this.workspace.engine.local.read([turn], { signal: this.signal }));
      this.#readings.set(passage, memories);
    }
    return memories.flatMap(({ sources: [source] = [], statement }) =>
      statement && source && passage.start + source.start < end && passage.start + source.end > start
        ? statement
        : [],
    );
  }

  /** For a claim that came with no kind or attribute: the local engine reads those from its words. */
  async draftOf(claim: string, evidence: Evidence): Promise<Draft> {
    const statement = { speaker: speakerOf(evidence.stated[0].passage), text: claim };
    const { workspace, input, signal } = this;
    const [read] = await workspace.engine.local.describe([statement], input.registry, { signal });
    return { kind: 'fact', ...read, claim, validAt: undefined, precision: undefined };
  }

  /** The checks that every kind of item ends with. `doubt` is one that the caller has found. */
  async propose(
    draft: Draft,
    evidence: Evidence,
    { doubt, ...links }: Pick<NewCandidate, 'follows' | 'refines' | 'confirms'> & { doubt?: Doubt } = {},
  ): Promise<Proposed> {
    const [quote] = evidence.stated;
    const aboutPerson = [UNNAMED_USER, ...this.speakers].some(
      (name) => nameKey(name) === nameKey(draft.entity ?? ''),
    );
    if ((aboutPerson || draft.kind === 'rule') && !isFirstHand(quote.passage)) {
      throw new Rejection("only a person's own words can make a rule, or a memory about them");
    }
    const readings = await this.readings(quote);
    const same = readings.find((reading) => statesSameValue(reading, draft));
    const changed = links.refines ?? links.follows?.[0];
    const known = [...this.input.memories.values()].find(({ id }) => id === changed)?.statement;
    const replaces = known !== undefined || this.input.registry(draft.predicate)?.cardinality === 'one';
    const found = await doubtAbout(this, { draft, evidence, readings, known, replaces });
    const candidate: NewCandidate = {
      producer: 'extractor',
      draft: {
        ...draft,
        claim: withDatesSpelledOut(draft, quote.passage.episode.at),
        ...(draft.validAt === undefined &&
          same?.validAt && { validAt: same.validAt, precision: same.precision }),
        negated: draft.negated ?? same?.negated,
        marksChange: draft.marksChange ?? same?.marksChange,
        personal: draft.personal ?? (same ?? readings[0])?.personal,
      },
      evidence: spansOf(evidence),
      ...links,
    };
    return { candidate, evidence, known, doubt: blocks(found) ? found : (doubt ?? found) };
  }
}
