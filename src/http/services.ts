import { internalsOf, type Store } from '../store/open-store.js';
import { Lane } from './guards/lane.js';
import { Metrics } from './metrics.js';
import type { Log, ServerSettings } from './server-options.js';

/** How long a request may wait for its turn. */
const PATIENCE_MS = 10_000;

/** What the routes share. */
export interface Services {
  store: Store;
  settings: ServerSettings;
  /** Imports and the like have their own lane, so that they can't crowd out recall. */
  lanes: { quick: Lane; long: Lane };
  metrics: Metrics;
  log: Log;
  /** Called after each write, since it may have left work to do. */
  onWrite(): void;
}

export function createServices(store: Store, settings: ServerSettings, log: Log): Services {
  const { concurrency, queue } = settings;
  const lanes = {
    quick: new Lane({ concurrency, queue, patienceMs: PATIENCE_MS }),
    long: new Lane({ concurrency: Math.ceil(concurrency / 2), queue, patienceMs: PATIENCE_MS }),
  };
  return { store, settings, lanes, metrics: new Metrics(internalsOf(store), lanes), log, onWrite: () => {} };
}
