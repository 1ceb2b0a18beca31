import { messageOf } from '../../../memory/errors.js';
import type { CallError } from '../../remote/explain-failure.js';

/** A change to a request that some servers need, and the complaint by which they ask for it. */
export interface Adaptation<Body> {
  complaint: RegExp;
  /** Gives undefined when the request has nothing of the kind to change. */
  adapt(body: Body): Body | undefined;
}

/** Servers differ in which parameters they take. When one refuses a parameter by name, adapt and remember. */
export function adapting<Body>(
  adaptations: Adaptation<Body>[],
): <Result>(body: Body, send: (body: Body) => Promise<Result>) => Promise<Result> {
  const learned = new Set<Adaptation<Body>>();

  return async (original, send) => {
    const applied = new Set(learned);
    for (;;) {
      const body = [...applied].reduce((changed, { adapt }) => adapt(changed) ?? changed, original);
      try {
        const result = await send(body);
        // Only what led to success is kept, so that an unrelated error can't weaken later requests.
        for (const adaptation of applied) learned.add(adaptation);
        return result;
      } catch (error) {
        const { statusCode, responseBody = '' } = (error ?? {}) as CallError;
        const said = statusCode === 400 || statusCode === 422 ? `${messageOf(error)} ${responseBody}` : '';
        const remedy = adaptations.find(
          (adaptation) =>
            !applied.has(adaptation) && adaptation.complaint.test(said) && adaptation.adapt(body),
        );
        if (!remedy) throw error;
        applied.add(remedy);
      }
    }
  };
}
