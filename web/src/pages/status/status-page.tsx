import { Heading } from '../../components/heading.js';
import { ErrorMessage } from '../../components/states.js';
import { useSession } from '../../lib/session.js';
import { useAction } from '../../lib/use-action.js';
import { Import } from './import.js';
import { Reread } from './reread.js';
import { Usage } from './usage.js';
import { Work } from './work.js';

export function StatusPage() {
  const { canWrite } = useSession();
  return (
    <>
      <Heading title="Import and status">
        Bring a history in, see what waits, and take everything out again.
      </Heading>
      {canWrite && <Import />}
      <Work />
      {canWrite && <Reread />}
      <Usage />
      <Export />
    </>
  );
}

function Export() {
  const { memory, subject, writes } = useSession();
  const action = useAction();
  async function save(format: 'jsonl' | 'markdown', extension: string): Promise<void> {
    await writes.flush();
    const chunks: BlobPart[] = [];
    await memory.export(new WritableStream({ write: (chunk) => void chunks.push(chunk as BlobPart) }), {
      format,
    });
    const href = URL.createObjectURL(new Blob(chunks));
    Object.assign(document.createElement('a'), { href, download: `${subject}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return (
    <section class="stack">
      <h2>Export</h2>
      <p class="quiet">
        Every message and memory, with its history. JSONL can be imported again; Markdown is for reading.
      </p>
      <div class="buttons">
        <button
          type="button"
          aria-busy={action.busy}
          onClick={() => action.run(() => save('jsonl', 'jsonl'))}
        >
          Download JSONL
        </button>
        <button
          type="button"
          aria-busy={action.busy}
          onClick={() => action.run(() => save('markdown', 'md'))}
        >
          Download Markdown
        </button>
      </div>
      <ErrorMessage error={action.error} />
    </section>
  );
}
