import { useRef, useState } from 'preact/hooks';
import { UploadList } from '../../components/upload-list.js';
import { IMPORT_FIELDS } from '../../lib/errors.js';
import { useSession } from '../../lib/session.js';

export function Import() {
  const { uploads } = useSession();
  const options = useRef<HTMLFormElement>(null);
  const [dragging, setDragging] = useState(false);

  function send(files: FileList | null | undefined): void {
    const given = [...new FormData(options.current ?? undefined)].filter(([, value]) => value);
    for (const file of files ?? []) uploads.add(file, Object.fromEntries(given));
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
          class="visually-hidden"
          type="file"
          multiple
          onChange={({ currentTarget }) => {
            send(currentTarget.files);
            currentTarget.value = '';
          }}
        />
      </label>
      <details>
        <summary class="quiet">Options</summary>
        <form ref={options} class="filters few" onSubmit={(event) => event.preventDefault()}>
          <label class="field">
            <span>{IMPORT_FIELDS.me}</span>
            <input name="me" />
          </label>
          <label class="field">
            <span>Time zone</span>
            <input name="timeZone" placeholder="UTC" />
          </label>
          <label class="field">
            <span>{IMPORT_FIELDS['date-order']}</span>
            <select name="dateOrder">
              <option value="">Work it out</option>
              <option value="dmy">3 April</option>
              <option value="mdy">March 4</option>
            </select>
          </label>
          <label class="field">
            <span>{IMPORT_FIELDS.encoding}</span>
            <input name="encoding" placeholder="Work it out" />
          </label>
        </form>
      </details>
      <UploadList />
    </section>
  );
}
