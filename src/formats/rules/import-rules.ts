import { realpath } from 'node:fs/promises';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { chooseDecision } from '../../consolidate/decide.js';
import { applyPlaced } from '../../consolidate/decide-batch.js';
import { transact, writeScope } from '../../ledger/binding.js';
import { addEpisodes } from '../../ledger/episodes/add-episodes.js';
import { liveEpisodes } from '../../ledger/episodes/conversations.js';
import { previewMessages } from '../../ledger/episodes/match-messages.js';
import { loadEpisodeRows } from '../../ledger/episodes/read-episodes.js';
import { withdrawEpisodes } from '../../ledger/episodes/withdraw-episodes.js';
import { stageCandidate } from '../../ledger/staging.js';
import { SedimentError } from '../../memory/errors.js';
import { RULES_CONVERSATION } from '../../memory/rules/trust.js';
import { GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Workspace } from '../../workspace.js';
import { fitMetadata } from '../fit-metadata.js';
import type { FileTally } from '../import/tally.js';
import { fitName, stableId } from '../names.js';
import { findRepository } from '../repository.js';
import type { ImportOptions } from '../schemas.js';
import type { Source } from '../sources/source.js';
import type { TextFile } from '../text/text-file.js';
import { RuleReader } from './read-rules.js';
import { conventionOf, idPrefix } from './rule-files.js';

/** A file's rules are replaced in one transaction, which blocks other writers. */
const MAX_RULES = 2_000;

/** A client's settings folder. Unlike other folders, it doesn't limit where its rules apply. */
const SETTINGS_FOLDER = /(?:^|\/)\.(?:claude|cursor|codex|gemini)(?:\/.*)?$|^\.$/;

/** Stores each item of a rule file as a rule of its repository, in place of what the file held before. */
export async function importRules(
  outer: Workspace,
  file: TextFile,
  options: ImportOptions,
  tally: FileTally,
): Promise<void> {
  const { source } = file;
  const { root, path, scope: own } = await locate(source);
  const scope = writeScope(outer) === GLOBAL_SCOPE ? (own ?? GLOBAL_SCOPE) : outer.scope;
  const folder = own ? posix.dirname(path).replace(SETTINGS_FOLDER, '') : '';
  const rules = await new RuleReader(root, (message) => tally.warn(message)).read(
    file,
    folder ? [`In ${folder}/`] : [],
  );

  if (rules.length > MAX_RULES)
    throw new SedimentError('limit_exceeded', `A rule file and its includes may have ${MAX_RULES} items.`);

  // Clones and worktrees of a repository share a file's conversation, as they do its scope.
  const conversation = fitName(`${RULES_CONVERSATION}${scope}:${path}`);
  const at = source.modifiedAt?.toISOString();
  const items = new Map(
    rules.map(({ text, includedFrom }) => {
      const id = idPrefix(conventionOf(path), includedFrom !== undefined) + stableId(text);
      const metadata = fitMetadata({ source: 'agents', ...options.metadata }, { file: includedFrom ?? path });
      return [id, { id, text, metadata }];
    }),
  );
  tally.skip('repeated in the file', rules.length - items.size);

  const replace = async (workspace: Workspace): Promise<void> => {
    // A file is identified by its path. Without one, nothing is replaced.
    const stored = source.path ? await liveEpisodes(workspace, conversation).execute() : [];
    const gone = stored.filter(({ externalId }) => !items.has(externalId ?? '')).map(({ id }) => id);
    if (gone.length > 0)
      tally.warn(
        `Its rules that changed or left ${options.dryRun ? 'would be' : 'were'} retracted: ${gone.length}.`,
      );
    const previews = await previewMessages(workspace, conversation, [...items.values()]);
    const fresh = [...items.values()].filter((_item, index) => previews[index] === 'new');
    for (const preview of previews)
      if (preview !== 'new') tally.skip(preview === 'erased' ? 'erased' : 'already imported');
    tally.add(fresh.length);
    tally.addMemories(fresh.length);
    if (options.dryRun) return;

    await withdrawEpisodes(workspace, gone);
    const { episodeIds } = await addEpisodes(
      workspace,
      fresh.map(({ text, ...item }) => ({ ...item, role: 'user', content: text, at })),
      { conversation, origin: 'import', extract: false, missingTime: 'unknown' },
    );
    for (const episode of await loadEpisodeRows(workspace, episodeIds)) await stageRule(workspace, episode);
  };
  await (options.dryRun ? replace({ ...outer, scope }) : transact({ ...outer, scope }, replace));
  tally.finish('agents');
}

/**
 * A file's path relative to its repository, if it has one. A symlink keeps its own name, which says which client reads
 * it.
 */
async function locate({ name, path }: Source): Promise<{ path: string; root?: string; scope?: string }> {
  if (!path) return { path: name };
  const folder = await realpath(dirname(name));
  const whole = join(folder, basename(name));
  const repository = findRepository(folder);
  if (!repository) return { path: whole, root: folder };
  return { ...repository, path: relative(repository.root, whole).replaceAll(sep, '/') };
}

/** A file's rules never decay. They rank below learned memories, since those are not written down anywhere else. */
const RULE = { kind: 'rule', permanence: 'permanent', importance: 0.3 } as const;

/** Stages an episode as a rule, and applies it unless a person or the host's `accept` must decide. */
async function stageRule(workspace: Workspace, { id, text }: EpisodeRow): Promise<void> {
  const candidate = await stageCandidate(workspace, {
    producer: 'importer',
    draft: { ...RULE, claim: text },
    evidence: [{ episodeId: id, start: 0, end: text.length }],
  });
  if (workspace.settings.decider === 'person' || workspace.settings.accept) return;
  await applyPlaced(workspace, candidate, (placement, placed) =>
    chooseDecision(placed, candidate, placement),
  );
}
