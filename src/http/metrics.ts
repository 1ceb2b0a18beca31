import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { countQueuedEpisodes, measureBacklog } from '../ledger/work/lease.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import type { ModelCall } from '../models/usage-meter.js';
import type { StoreInternals } from '../store/open-store.js';
import type { Lane } from './lane.js';

const OUTCOMES = ['applied', 'duplicates', 'held', 'rejected'] as const;

/** The Prometheus metrics. No label names a subject or a key, since there may be millions and they are private. */
export class Metrics {
  readonly #registry = new Registry();

  readonly requests = new Histogram({
    name: 'sediment_http_request_duration_seconds',
    help: 'Time until the reply began.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 5, 30],
    registers: [this.#registry],
  });
  readonly #episodes = this.#counter('consolidated_episodes', 'Messages read in the background.');
  readonly #candidates = this.#counter(
    'decided_candidates',
    'Candidates decided in the background.',
    'outcome',
  );
  readonly failures = this.#counter(
    'consolidation_failures',
    'Background turns that failed or paused.',
    'code',
  );
  readonly #calls = this.#counter(
    'model_calls',
    'Calls to the language model.',
    'model',
    'purpose',
    'outcome',
  );
  readonly #tokens = this.#counter('model_tokens', 'Tokens of those calls.', 'model', 'purpose', 'direction');

  readonly #queue = {
    messages: this.#queueGauge('messages', 'Messages not yet read for memories.'),
    subjects: this.#queueGauge('subjects', 'Subjects whose work is due.'),
    wait: this.#queueGauge('wait_seconds', 'How long the first of them has been due.'),
  };

  constructor(
    private readonly store: StoreInternals,
    lanes: Record<string, Lane>,
  ) {
    collectDefaultMetrics({ register: this.#registry });
    for (const state of ['running', 'waiting'] as const) {
      new Gauge({
        name: `sediment_http_requests_${state}`,
        help: `Requests that are ${state}.`,
        labelNames: ['lane'],
        registers: [this.#registry],
        collect() {
          for (const [name, lane] of Object.entries(lanes)) this.set({ lane: name }, lane[state]);
        },
      });
    }
  }

  /** If the database is down, the queue's gauges are NaN and the other metrics are still served. */
  async scrape(): Promise<Response> {
    const { store } = this;
    const [messages, { subjects, waitMs }] = await store.gate
      .run(() => Promise.all([countQueuedEpisodes(store.storage), measureBacklog(store)]))
      .catch(() => [Number.NaN, { subjects: Number.NaN, waitMs: Number.NaN }] as const);
    this.#queue.messages.set(messages);
    this.#queue.subjects.set(subjects);
    this.#queue.wait.set(waitMs / 1_000);
    return new Response(await this.#registry.metrics(), {
      headers: { 'Content-Type': this.#registry.contentType },
    });
  }

  countTurn(report: ConsolidationReport): void {
    this.#episodes.inc(report.episodes);
    for (const outcome of OUTCOMES) this.#candidates.inc({ outcome }, report[outcome]);
    if (report.paused) this.failures.inc({ code: report.paused.code });
  }

  countModelCall({ model, purpose, inputTokens, outputTokens, failed }: ModelCall): void {
    this.#calls.inc({ model, purpose, outcome: failed ? 'failed' : 'ok' });
    this.#tokens.inc({ model, purpose, direction: 'input' }, inputTokens);
    this.#tokens.inc({ model, purpose, direction: 'output' }, outputTokens);
  }

  #queueGauge(name: string, help: string): Gauge {
    return new Gauge({ name: `sediment_queue_${name}`, help, registers: [this.#registry] });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `sediment_${name}_total`, help, labelNames, registers: [this.#registry] });
  }
}
