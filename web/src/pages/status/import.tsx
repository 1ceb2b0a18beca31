import { useRef, useState } from 'preact/hooks';
import { useSession } from '../../lib/session.js';
import type { Progress, ResultOf } from '../../lib/types.js';
import { useAction } from '../../lib/use-action.js';
import { count } from '../../lib/words.js';
import { ProgressBar } from '../../parts/progress-bar.js';
import { Notices, Problem } from '../../parts/states.js';

const PROBLEMS_SHOWN = 5;

export function Import() {
  const { memory, changed } = useSession();
  const action = useAction();
  const options = useRef<HTMLFormElement>(null);
  const stop = useRef<AbortController>(null);
  const [dragging, setDragging] = useState(false);
  const [progress, setProgress] = useState<Progress>();
  const [report, setReport] = useState<ResultOf<'import'>>();

  function send(list: FileList | null | undefined): void {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    const given = Object.fromEntries(
      [...new FormData(options.current ?? undefined)].filter(([, value]) => value),
    );
    void action.run(async () => {
      stop.current = new AbortController();
      setReport(undefined);
      setProgress(undefined);
      // Even an import that fails or is stopped may have added some.
      setReport(
        await memory
          .import(files, { ...given, signal: stop.current.signal, onProgress: setProgress })
          .finally(changed),
      );
    });
  }

  const onDrag = (event: DragEvent) => {
    event.preventDefault();
    setDragging(event.type === 'dragover');
    if (event.type === 'drop') send(event.dataTransfer?.files);
  };

  return (
    <section class="stack" aria-label="Import">
      <label class={dragging ? 'drop over' : 'drop'} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
        <span class="empty-title">Drop a file here, or choose one</span>
        <span class="quiet">
          An export from ChatGPT, Claude, WhatsApp or mem0, an agent's transcript, notes, a table, or a ZIP of
          them
        </span>
        <input
          class="unseen"
          type="file"
          multiple
          disabled={action.busy}
          onChange={({ currentTarget }) => {
            send(currentTarget.files);
            currentTarget.value = '';
          }}
        />
      </label>
      <details>
        <summary class="quiet">Options for chats between people</summary>
        <form ref={options} class="filters few" onSubmit={(event) => event.preventDefault()}>
          <label class="field">
            <span>Which participant is you</span>
            <input name="me" />
          </label>
          <label class="field">
            <span>Time zone</span>
            <input name="timeZone" placeholder="UTC" />
          </label>
          <label class="field">
            <span>03/04 means</span>
            <select name="dateOrder">
              <option value="">Work it out</option>
              <option value="dmy">3 April</option>
              <option value="mdy">March 4</option>
            </select>
          </label>
        </form>
      </details>
      {action.busy && (
        <div class="buttons bottom">
          <ProgressBar progress={progress} waiting="Sending" />
          <button type="button" onClick={() => stop.current?.abort()}>
            Stop
          </button>
        </div>
      )}
      <Problem error={action.error} />
      <div role="status">{report && <Report {...report} />}</div>
    </section>
  );
}

function Report({ added, memories, files, reasons, failed, warnings, problems }: ResultOf<'import'>) {
  const skipped = Object.entries(reasons).map(
    ([reason, number]) => `${number.toLocaleString('en')} (${reason})`,
  );
  const remarks = [...failed, ...warnings, ...problems.slice(0, PROBLEMS_SHOWN)].map(
    (remark) => `${remark.file}${'where' in remark ? `, ${remark.where}` : ''}: ${remark.message}`,
  );
  return (
    <div class="stack">
      <p>
        <b>
          Added {count(added, 'message')}
          {memories > 0 && ` and ${count(memories, 'memory', 'memories')}`}
        </b>{' '}
        from {count(files.length, 'file')}.{skipped.length > 0 && ` Skipped ${skipped.join(', ')}.`}
      </p>
      <Notices notices={remarks} />
    </div>
  );
}
