export interface Comparison {
  verdict: 'contradicts' | 'supersedes' | 'duplicate' | 'consistent';
  why: string;
}

/** How the later claim was introduced, which its wording may no longer show. */
export interface Telling {
  changed: boolean;
  /** It corrects something that was said just before. */
  corrects: boolean;
}

/** Everything that a comparison can find. */
export const FINDINGS = {
  sameWords: { verdict: 'duplicate', why: 'They say the same.' },
  sameValue: { verdict: 'duplicate', why: 'They give one attribute the same value.' },
  settles: { verdict: 'supersedes', why: 'The later one settles the question.' },
  denies: { verdict: 'supersedes', why: 'One denies what the other affirms.' },
  namesOldValue: { verdict: 'supersedes', why: 'The later one names the value that it replaces.' },
  newValue: { verdict: 'supersedes', why: 'They give one attribute different values.' },
  announces: { verdict: 'supersedes', why: 'The later one announces a new value for the same thing.' },
  mayDeny: { verdict: 'contradicts', why: 'One denies what the other affirms.' },
  mayBeNewValue: { verdict: 'contradicts', why: 'They may give one attribute different values.' },
  otherHolder: { verdict: 'consistent', why: 'They are about different people or things.' },
  otherAttribute: { verdict: 'consistent', why: 'They are about different attributes.' },
  otherRoles: { verdict: 'consistent', why: 'They give the same things different roles.' },
  otherTime: { verdict: 'consistent', why: 'They speak of different times.' },
  otherDenial: { verdict: 'consistent', why: 'The negation is about something else.' },
  bothDeny: { verdict: 'consistent', why: 'Both are denials.' },
  onlyAsks: { verdict: 'consistent', why: 'An open question changes nothing.' },
} satisfies Record<string, Comparison>;
