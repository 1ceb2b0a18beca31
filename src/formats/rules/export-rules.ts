import { existsSync } from 'node:fs';
import { type Binding, writeScope } from '../../ledger/binding.js';
import { SedimentError } from '../../memory/errors.js';
import type { Memory } from '../../memory/records/memory.js';
import { isFromRuleFile } from '../../memory/rules/trust.js';
import type { Rendering } from '../export/export-format.js';
import { memoriesOf } from '../export/markdown.js';
import { conventionOf } from './rule-files.js';

const HEADINGS = { rule: 'Rules', constraint: 'Constraints', lesson: 'Lessons' } as const;
const KINDS = Object.keys(HEADINGS) as (keyof typeof HEADINGS)[];

/**
 * Lists the rules, constraints and lessons of a scope that its rule files lack. The oldest come first, to keep diffs
 * small.
 */
export function renderRules(binding: Binding, scope: string): Rendering {
  async function* pieces(): Rendering['pieces'] {
    const memories: Memory[] = [];
    for await (const memory of memoriesOf({ ...binding, scope }, { kinds: KINDS }))
      if (memory.scope === writeScope({ scope })) memories.push(memory);
    const isWritten = ({ evidence }: Memory): boolean => evidence.some(isFromRuleFile);
    const written = memories.filter(isWritten).map(({ claim }) => claim);
    const learned = memories
      .filter((memory) => !isWritten(memory) && isSound(memory))
      .filter(({ claim }) => !written.some((rule) => rule.includes(asLine(claim))))
      .sort((a, b) => a.recordedAt.localeCompare(b.recordedAt) || a.id.localeCompare(b.id));

    for (const kind of KINDS) {
      for (const [index, { claim, basis }] of learned.filter((memory) => memory.kind === kind).entries()) {
        const heading = index === 0 ? `\n## ${HEADINGS[kind]}\n\n` : '';
        const note = basis === 'reported' ? ' (reported by an agent)' : '';
        yield { text: `${heading}- ${asLine(claim)}${note}\n`, counts: 'memory' };
      }
    }
  }
  return { total: null, pieces: pieces() };
}

/** The export leaves out what a rule file says, so writing over that file would lose it. */
export function refuseRuleFile(path: string): void {
  if (!conventionOf(path) || !existsSync(path)) return;
  throw new SedimentError(
    'invalid_input',
    `${path} holds rules already. Append to it: sediment export --format agents >> ${path}`,
  );
}

function isSound({ stale, disputed, unverified, maturity }: Memory): boolean {
  return !stale && !disputed && !unverified && maturity !== 'anti_pattern';
}

/** Escapes a claim so that it can't hide text in HTML, or include a file with `@`. Code spans are left as they are. */
function asLine(claim: string): string {
  return claim
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ')
    .trim()
    .replace(/(?<![`\\])(`+)(?!`).+?(?<!`)\1(?!`)|\\.|(?<!\S)@[^\s`<]+|[<`]|^#/g, (found, ticks) => {
      if (ticks || found.startsWith('\\')) return found;
      return found.startsWith('@') ? `\`${found}\`` : `\\${found}`;
    });
}
