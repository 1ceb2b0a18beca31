import { useState } from 'preact/hooks';
import { link, type Query } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Progress, ResultOf } from '../../lib/types.js';
import { useLoad } from '../../lib/use-query.js';
import { day } from '../../lib/words.js';
import { Heading } from '../../parts/heading.js';
import { ProgressBar } from '../../parts/progress-bar.js';
import { HitRow } from '../../parts/rows.js';
import { Empty, Loaded, Notices } from '../../parts/states.js';
import { Ranking } from './ranking.js';

export function AskPage({ query: { q: question } }: { query: Query }) {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    location.assign(
      link('ask', undefined, { q: String(new FormData(event.target as HTMLFormElement).get('q')).trim() }),
    );
  }
  return (
    <>
      <Heading title="Ask">
        Answers come only from what is remembered, with the words that they rest on.
      </Heading>
      <form class="buttons" onSubmit={submit}>
        <label class="search">
          <span class="unseen">Question</span>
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
        <button type="submit" class="solid">
          Ask
        </button>
      </form>
      {question ? (
        <Asked key={question} question={question} />
      ) : (
        <Empty title="What would you like to know?">
          Ask who, where, when or how many. When memory doesn't say, the answer says so.
        </Empty>
      )}
    </>
  );
}

/** A question may cost a model call, so it is not asked again when the subject changes. */
function Asked({ question }: { question: string }) {
  const { memory } = useSession();
  const [progress, setProgress] = useState<Progress>();
  const asked = useLoad(
    (signal) => memory.ask(question, { explain: true, signal, onProgress: setProgress }),
    question,
  );
  if (asked.busy) return <ProgressBar progress={progress} waiting="Looking" />;
  return <Loaded from={asked}>{(result) => <Answer {...result} />}</Loaded>;
}

function Answer({ answer, abstain, confidence, rationale, citations, notices, hits = [] }: ResultOf<'ask'>) {
  const best = Math.max(...hits.map(({ score }) => score));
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
        {citations.map(({ episodeId, start, end, quote, speaker, at }) => (
          <blockquote key={`${episodeId} ${start}`}>
            <p dir="auto">{quote}</p>
            <a href={link('messages', episodeId, { start: String(start), end: String(end) })}>
              {[speaker, at && day(at)].filter(Boolean).join(', ') || 'See the message'}
            </a>
          </blockquote>
        ))}
        <Notices notices={notices} />
      </section>
      {hits.length > 0 && (
        <section>
          <h2>What was recalled, and why</h2>
          <ol class="rows">
            {hits.map((hit) => (
              <HitRow key={hit.type === 'memory' ? hit.memory.id : hit.episode.id} hit={hit}>
                <Ranking hit={hit} best={best} />
              </HitRow>
            ))}
          </ol>
        </section>
      )}
    </>
  );
}
