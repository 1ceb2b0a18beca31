// What a subject should hold, kept as plainly as possible. It shares no code with the store.

export interface Said {
  speaker: string;
  city: string;
  day: number;
  read: boolean;
}

export interface Note {
  id: string;
  /** Oldest first. */
  changes: { claim: string; state: string }[];
}

export interface Proposal {
  id: string;
  note: Note;
  intent: string;
  text?: string;
  /** The length of the note's chain when it was proposed. */
  basedOn: number;
}

const NEXT_STATE = {
  revise: { active: 'active', resolved: 'resolved' },
  resolve: { active: 'resolved' },
  retract: { active: 'retracted', resolved: 'retracted' },
  reopen: { resolved: 'active' },
};

export class Model {
  /** By the caller's id. Each says where somebody lives. */
  readonly messages = new Map<string, Said>();
  readonly erased = new Set<string>();
  notes: Note[] = [];
  proposals: Proposal[] = [];

  /** Whether it is stored. */
  add(id: string, said: Omit<Said, 'read'>): boolean {
    if (this.erased.has(id) || this.messages.get(id)?.city === said.city) return false;
    this.messages.set(id, { ...said, read: false });
    return true;
  }

  consolidate(): void {
    for (const said of this.messages.values()) said.read = true;
    for (const proposal of [...this.proposals]) this.decide(proposal, 'apply');
  }

  allows(note: Note, intent: string): boolean {
    return head(note).state in NEXT_STATE[intent];
  }

  change(note: Note, intent: string, text?: string): void {
    const { claim, state } = head(note);
    note.changes.push({ claim: text ?? claim, state: NEXT_STATE[intent][state] });
  }

  /** Whether it is decided. A proposal whose note has moved on can't be applied, and waits. */
  decide(proposal: Proposal, action: 'apply' | 'discarded'): boolean {
    if (action === 'apply' && proposal.basedOn !== proposal.note.changes.length) return false;
    if (action === 'apply') this.change(proposal.note, proposal.intent, proposal.text);
    this.proposals = this.proposals.filter((other) => other !== proposal);
    return true;
  }

  eraseMessages(doomed: (said: Said, id: string) => boolean): void {
    for (const [id, said] of this.messages) {
      if (!doomed(said, id)) continue;
      this.messages.delete(id);
      this.erased.add(id);
    }
  }

  eraseNotes(doomed: (note: Note) => boolean): void {
    this.notes = this.notes.filter((note) => !doomed(note));
    this.proposals = this.proposals.filter(({ note }) => !doomed(note));
  }

  /** Each speaker's latest city, with the ids of all the messages that say so. */
  homes(): { speaker: string; city: string; cited: string[] }[] {
    const read = [...this.messages].filter(([, { read }]) => read).sort(([, a], [, b]) => a.day - b.day);
    return [...new Map(read.map(([, { speaker, city }]) => [speaker, city]))].map(([speaker, city]) => ({
      speaker,
      city,
      cited: read.filter(([, said]) => said.speaker === speaker && said.city === city).map(([id]) => id),
    }));
  }
}

export function head({ changes }: Note): Note['changes'][number] {
  return changes[changes.length - 1];
}
