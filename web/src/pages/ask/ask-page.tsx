import { useState } from 'preact/hooks';
import { Heading } from '../../components/heading.js';
import { ProgressBar } from '../../components/progress-bar.js';
import { HitRow, idOfHit } from '../../components/rows.js';
import { Empty, Loaded, Notices } from '../../components/states.js';
import { isModelFailure } from '../../lib/errors.js';
import { day, endOfDay, locationInDocument } from '../../lib/format.js';
import { link, linkToQuote, type Query } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Hit, Progress, ResultOf } from '../../lib/types.js';
import { useLoad, useQuery } from '../../lib/use-query.js';
import { Ranking } from './ranking.js';

export function AskPage({ query: { q: question, asOf } }: { query: Query }) {
  const [repeats, setRepeats] = useState(0);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const next = { q: String(form.get('q')).trim(), asOf: String(form.get('asOf')) || undefined };
    if (next.q === question && next.asOf === asOf) setRepeats(repeats + 1);
    else location.assign(link('ask', undefined, next));
  }
  return (
    <>
      <Heading title="Ask">
        Answers come only from what is remembered, with the words that they rest on.
      </Heading>
      <form class="buttons bottom asking" onSubmit={submit}>
        <label class="search">
          <span class="visually-hidden">Question</span>
          <input
            key={question}
            name="q"
            dir="auto"
            placeholder="Where do I work now?"
            defaultValue={question}
            autocomplete="off"
            required
          />
        </label>
        <label class={asOf ? 'field set' : 'field'}>
          <span>As of</span>
          <input key={asOf} type="date" name="asOf" max="9999-12-31" defaultValue={asOf} />
        </label>
        <button type="submit" class="solid">
          Ask
        </button>
      </form>
      {question ? (
        <Asked key={JSON.stringify([question, asOf, repeats])} question={question} asOf={asOf} />
      ) : (
        <Empty title="What would you like to know?">
          Ask who, where, when or how many. When memory doesn't say, the answer says so.
        </Empty>
      )}
    </>
  );
}

/** Asks once, and not again when the data changes, because a question may cost a model call. */
function Asked({ question, asOf }: { question: string; asOf?: string }) {
  const { memory, writes } = useSession();
  const [progress, setProgress] = useState<Progress>();
  const asked = useLoad(async (signal) => {
    await writes.flush();
    return memory.ask(question, { asOf: endOfDay(asOf), explain: true, signal, onProgress: setProgress });
  }, null);
  if (asked.busy) return <ProgressBar progress={progress} waiting="Looking" />;
  return (
    <>
      <Loaded from={asked}>{(result) => <Answer {...result} />}</Loaded>
      {isModelFailure(asked.error) && <WithoutAnswer question={question} asOf={asOf} />}
    </>
  );
}

/** Shows what recall finds when the language model has failed, since recall doesn't need it. */
function WithoutAnswer({ question, asOf }: { question: string; asOf?: string }) {
  const recalled = useQuery((memory) => memory.recall(question, { asOf: endOfDay(asOf), explain: true }));
  return <Loaded from={recalled}>{({ hits }) => <Recalled hits={hits} />}</Loaded>;
}

function Answer({ answer, abstain, confidence, rationale, citations, notices, hits = [] }: ResultOf<'ask'>) {
  return (
    <>
      <section class="answer" aria-label="Answer">
        <p class={abstain ? 'answer-text past' : 'answer-text'} dir="auto">
          {answer}
        </p>
        <p class="quiet">
          {rationale}
          {!abstain &&
            ` Confidence is ${confidence > 0.75 ? 'high' : confidence > 0.45 ? 'middling' : 'low'}.`}
        </p>
        {citations.map(({ episodeId, start, end, quote, speaker, at, document }) => (
          <blockquote key={`${episodeId} ${start}`}>
            <p dir="auto">{quote}</p>
            <a href={linkToQuote({ episodeId, start, end })}>
              {(document ? [document.name, locationInDocument(document)] : [speaker, at && day(at)])
                .filter(Boolean)
                .join(', ') || 'See the message'}
            </a>
          </blockquote>
        ))}
        <Notices notices={notices} />
      </section>
      <Recalled hits={hits} />
    </>
  );
}

function Recalled({ hits }: { hits: Hit[] }) {
  if (hits.length === 0) return null;
  const best = Math.max(...hits.map(({ score }) => score));
  return (
    <section>
      <h2>What was recalled, and why</h2>
      <ol class="rows">
        {hits.map((hit) => (
          <HitRow key={idOfHit(hit)} hit={hit}>
            <Ranking hit={hit} best={best} />
          </HitRow>
        ))}
      </ol>
    </section>
  );
}
