/** One record that breaks a rule. `problem` reads after a count, and holds none of users' text. */
export interface Fault {
  problem: string;
  id: string;
}

export type Faults = AsyncGenerator<Fault>;
