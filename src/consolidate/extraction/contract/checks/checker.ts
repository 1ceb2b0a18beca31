import type { NewCandidate } from '../../../../memory/records/candidate.js';
import { type Draft, nameKey } from '../../../../memory/records/statement.js';
import { UNNAMED_USER } from '../../../../memory/vocabulary.js';
import type { ExtractedMemory } from '../../../../roles.js';
import type { Workspace } from '../../../../workspace.js';
import { allPassages, type Briefing, isFirstHand, type Passage, speakerOf, speakersOf } from '../briefing.js';
import { doubtAbout, statesSameValue } from './doubts.js';
import { type Evidence, findEvidence, machineSupport, NOT_SAID, type Quote, spansOf } from './evidence.js';
import { lookUp, quoted, Rejection } from './rejection.js';
import { withDatesSpelledOut } from './valid-time.js';
import { names } from './wording.js';

const MEANS_SPEAKER = /^(?:(?:the )?(?:user|owner|speaker)|i|me)$/;
const MAY_BE_PARAPHRASE = 'It has no word in common with the message that it cites.';

/** What the checks of one reply's items share. */
export class Checker {
  readonly speakers: string[];
  readonly #readings = new Map<Passage, ExtractedMemory[]>();

  constructor(
    private readonly workspace: Workspace,
    readonly briefing: Briefing,
    private readonly signal?: AbortSignal,
  ) {
    this.speakers = speakersOf(allPassages(briefing));
  }

  evidence(claim: string, ids: string[]): Evidence {
    return findEvidence(this.briefing, {
      claim,
      ids,
      mayTranslate: this.workspace.settings.language !== undefined,
    });
  }

  private cited(ids: string[]): Passage[] {
    return ids.map((id) => lookUp(this.briefing.passages, id, 'evidence_episode_ids'));
  }

  textOf(ids: string[]): string {
    return this.cited(ids)
      .map(({ text }) => text)
      .join('\n');
  }

  /** The name under which a subject's facts are kept. "The user" is whoever speaks in the cited episodes. */
  resolve(name: string, ids: string[]): string {
    const cited = this.cited(ids);
    if (MEANS_SPEAKER.test(nameKey(name))) return speakersOf(cited)[0] ?? this.speakers[0] ?? UNNAMED_USER;

    const known = [...this.briefing.entities.values()].find(
      (entity) => nameKey(entity.name) === nameKey(name),
    );
    if (known) return known.name;
    const texts = [...this.speakers, ...allPassages(this.briefing).map(({ text }) => text)];
    // A name keeps its spelling in any language; a description, such as "deploys", is the model's own wording.
    const isName = /^\p{Lu}/u.test(name) && this.workspace.settings.language === undefined;
    if (isName && !texts.some((text) => names(text, name))) {
      throw new Rejection(`no episode mentions ${quoted(name)}`);
    }
    return name;
  }

  /** What the local engine reads in the quoted words: a second opinion, at no cost. */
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

  /** Whether the local comparer takes any of these later statements to replace a claim. */
  async isReplaced(claim: string, later: Draft[]): Promise<boolean> {
    const pairs = later.map((statement) => ({
      earlier: { id: 'f1', text: claim },
      later: { id: 'f2', text: statement.claim, statement },
    }));
    const comparisons = await this.workspace.engine.local.compare(pairs, { signal: this.signal });
    return comparisons.some(({ verdict }) => verdict === 'supersedes');
  }

  async doubt(draft: Draft, quote: Quote, replaces: boolean): Promise<string | undefined> {
    return doubtAbout(draft, {
      quote,
      replaces,
      readings: await this.readings(quote),
      speakers: this.speakers,
      saidByMachine: machineSupport(this.briefing, draft.claim, quote) >= Math.max(quote.support, 0.5),
    });
  }

  /** The checks that every kind of item ends with. */
  async candidate(draft: Draft, evidence: Evidence, follows: string[] = []): Promise<NewCandidate> {
    const [quote] = evidence.stated;
    const aboutPerson = [UNNAMED_USER, ...this.speakers].some(
      (name) => nameKey(name) === nameKey(draft.entity ?? ''),
    );
    if ((aboutPerson || draft.kind === 'rule') && !isFirstHand(quote.passage)) {
      throw new Rejection("only a person's own words can make a rule, or a memory about them");
    }
    const readings = await this.readings(quote);
    const same = readings.find((reading) => statesSameValue(reading, draft));
    if (evidence.isUnlocated && readings.length === 0) throw new Rejection(NOT_SAID);
    const replaces = follows.length > 0 || this.briefing.registry(draft.predicate)?.cardinality === 'one';
    return {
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
      follows,
      hold: evidence.isUnlocated ? MAY_BE_PARAPHRASE : await this.doubt(draft, quote, replaces),
    };
  }
}
