import type { Progress } from '../lib/types.js';

const STEPS: Record<Progress['step'], string> = {
  download: 'Downloading a model, this once',
  import: 'Importing',
  export: 'Exporting',
  extract: 'Reading messages',
  decide: 'Deciding what to keep',
  embed: 'Indexing by meaning',
  profile: 'Filling in the profile',
  erase: 'Erasing',
  upkeep: 'Tidying',
  verify: 'Checking',
};

/** `waiting` is the label until the first progress report arrives. */
export function ProgressBar({ progress, waiting }: { progress: Progress | undefined; waiting: string }) {
  const share = progress?.total ? progress.done / progress.total : undefined;
  const label = progress ? STEPS[progress.step] : waiting;
  return (
    <div class="progress" aria-busy="true">
      <span>
        {label}
        {share === undefined ? '…' : `: ${Math.floor(share * 100)}%`}
      </span>
      {share === undefined ? (
        <progress key="unknown" aria-label={label} />
      ) : (
        <progress value={share} aria-label={label} />
      )}
    </div>
  );
}
