import { SedimentError } from '../../memory/errors.js';

export const BYTE_ORDER_MARK = '\uFEFF';

/** A settings file that is edited in place, so that its order, comments, indentation and line ends stay the user's. */
export interface SettingsDocument {
  readonly text: string;
  get(path: string[]): unknown;
  /** Refuses to go on if the file is broken, or something else stands where an object belongs. */
  expect(path: string[], type: 'object'): void;
  set(path: string[], value: object): void;
  remove(path: string[]): void;
}

export function refusal(file: string, problem: string): SedimentError {
  return new SedimentError('invalid_input', `Can't edit ${file}: ${problem}. Nothing was changed.`);
}
