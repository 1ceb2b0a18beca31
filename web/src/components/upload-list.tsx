import type { ImportReport } from 'sediment-memory';
import { describeError } from '../lib/errors.js';
import { count, countMemories } from '../lib/format.js';
import { useSession } from '../lib/session.js';
import { hasEnded, type Upload } from '../lib/uploads.js';
import { ProgressBar } from './progress-bar.js';
import { Notices } from './states.js';

const PROBLEMS_SHOWN = 5;

export function FilePicker({
  label,
  multiple,
  onFile,
}: {
  label: string;
  multiple?: boolean;
  onFile(file: File): void;
}) {
  return (
    <label class="button">
      {label}
      <input
        class="visually-hidden"
        type="file"
        multiple={multiple}
        onChange={({ currentTarget }) => {
          for (const file of currentTarget.files ?? []) onFile(file);
          currentTarget.value = '';
        }}
      />
    </label>
  );
}

export function UploadList() {
  return (
    <ul class="uploads" aria-live="polite">
      {useSession().uploads.items.map((upload) => (
        <UploadRow key={upload.file} upload={upload} />
      ))}
    </ul>
  );
}

function UploadRow({ upload }: { upload: Upload }) {
  const { uploads } = useSession();
  const { file, options, stop, started, progress, report, error } = upload;
  const mayBeDocument = error?.message.includes('--document');
  return (
    <li>
      <b dir="auto">{file.name}</b>
      {report && <Report {...report} unit={options.document ? 'section' : 'message'} />}
      {error && (
        <div class="problem" role="alert">
          <p>{describeError(error)}</p>
          {mayBeDocument && (
            <button type="button" onClick={() => uploads.addDocument(file, options)}>
              Keep it as a document
            </button>
          )}
        </div>
      )}
      {!hasEnded(upload) && (
        <div class="buttons bottom">
          <ProgressBar progress={progress} waiting={started ? 'Sending' : 'Waiting for its turn'} />
          <button type="button" disabled={stop.signal.aborted} onClick={() => stop.abort()}>
            Stop
          </button>
        </div>
      )}
    </li>
  );
}

function Report({ unit, ...report }: ImportReport & { unit: string }) {
  const { added, removed, memories, files, reasons, failed, warnings, problems } = report;
  const skipped = Object.entries(reasons).map(
    ([reason, number]) => `${number.toLocaleString('en')} (${reason})`,
  );
  const remarks = [...failed, ...warnings, ...problems.slice(0, PROBLEMS_SHOWN)].map(
    (remark) => `${remark.file}${'where' in remark ? `, ${remark.where}` : ''}: ${remark.message}`,
  );
  return (
    <div class="stack">
      <p>
        Added {count(added, unit)}
        {memories > 0 && ` and ${countMemories(memories)}`}
        {files.length > 1 && ` from ${count(files.length, 'file')}`}.
        {removed > 0 && ` Removed ${removed} of the earlier version.`}
        {skipped.length > 0 && ` Skipped ${skipped.join(', ')}.`}
      </p>
      <Notices notices={remarks} />
    </div>
  );
}
