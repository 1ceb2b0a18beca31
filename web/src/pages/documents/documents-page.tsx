import { useState } from 'preact/hooks';
import { Heading } from '../../components/heading.js';
import { Empty, Loaded, LoadMore } from '../../components/states.js';
import { FilePicker, UploadList } from '../../components/upload-list.js';
import { count, day } from '../../lib/format.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { ResultOf } from '../../lib/types.js';
import { usePages } from '../../lib/use-query.js';
import { EraseDialog } from '../../repairs/erase-dialog.js';

type Document = ResultOf<'documents'>['items'][number];

const idOf = ({ scope, name }: Document) => JSON.stringify([scope, name]);

export function DocumentsPage() {
  const { uploads, writes, canWrite } = useSession();
  const documents = usePages((memory, cursor) => memory.documents({ cursor }));
  const shown = documents.data?.filter((item) => !writes.pendingFor(idOf(item), documents.loadedAt)) ?? [];
  return (
    <>
      <div class="heading-row">
        <Heading title="Documents">
          Files that are searched and quoted. A new version replaces the old one.
        </Heading>
        {canWrite && (
          <FilePicker label="Add a document" multiple onFile={(file) => uploads.addDocument(file)} />
        )}
      </div>
      <UploadList />
      <Loaded from={documents}>
        {() => (
          <section aria-label="Documents">
            {shown.length === 0 && (
              <Empty title="No documents yet">A PDF, a web page, Markdown or plain text will do.</Empty>
            )}
            <ul class="rows">
              {shown.map((item) => (
                <DocumentRow key={idOf(item)} item={item} />
              ))}
            </ul>
            <LoadMore of={documents} />
          </section>
        )}
      </Loaded>
    </>
  );
}

function DocumentRow({ item }: { item: Document }) {
  const { uploads, canWrite } = useSession();
  const [erasing, setErasing] = useState(false);
  const { name, scope, sections, updatedAt } = item;
  return (
    <li class="document">
      <div>
        <a class="claim" dir="auto" href={link('documents', name, { scope })}>
          {name}
        </a>
        {scope !== 'global' && <span class="badge">in {scope}</span>}
        <p class="quiet">
          {count(sections, 'section')} · {day(updatedAt)}
        </p>
      </div>
      {canWrite && (
        <div class="buttons">
          <FilePicker label="New version" onFile={(file) => uploads.add(file, { document: name }, scope)} />
          <button type="button" class="danger" onClick={() => setErasing(true)}>
            Erase
          </button>
        </div>
      )}
      {erasing && (
        <EraseDialog
          text={{ id: idOf(item), noun: 'document', selector: { document: name }, scope }}
          onClose={() => setErasing(false)}
        />
      )}
    </li>
  );
}
