import { useErrorBoundary } from 'preact/hooks';
import { Heading } from '../components/heading.js';
import { ErrorMessage } from '../components/states.js';
import { link, type Route } from '../lib/route.js';
import { AskPage } from '../pages/ask/ask-page.js';
import { ChangesPage } from '../pages/changes/changes-page.js';
import { DocumentPage } from '../pages/documents/document-page.js';
import { DocumentsPage } from '../pages/documents/documents-page.js';
import { EntitiesPage } from '../pages/entities/entities-page.js';
import { EntityPage } from '../pages/entities/entity-page.js';
import { MemoriesPage } from '../pages/memories/memories-page.js';
import { MemoryPage } from '../pages/memory/memory-page.js';
import { MessagePage } from '../pages/memory/message-page.js';
import { ProfilePage } from '../pages/profile/profile-page.js';
import { ReviewPage } from '../pages/review/review-page.js';
import { SessionsPage } from '../pages/sessions/sessions-page.js';
import { StatusPage } from '../pages/status/status-page.js';
import { TimelinePage } from '../pages/timeline/timeline-page.js';

export const NAVIGATION = [
  ['memories', 'Memories'],
  ['ask', 'Ask'],
  ['review', 'Review'],
  ['changes', 'Changes'],
  ['profile', 'Profile'],
  ['timeline', 'Timeline'],
  ['entities', 'Entities'],
  ['documents', 'Documents'],
  ['sessions', 'Sessions'],
  ['status', 'Status'],
] as const;

export function PageFor({ route: { page, id, query } }: { route: Route }) {
  const [error, reset] = useErrorBoundary();
  if (error) return <ErrorMessage error={error} retry={reset} />;
  if (page === 'memories') return id ? <MemoryPage id={id} /> : <MemoriesPage query={query} />;
  if (page === 'messages' && id) return <MessagePage id={id} query={query} />;
  if (page === 'ask') return <AskPage query={query} />;
  if (page === 'review') return <ReviewPage />;
  if (page === 'changes') return <ChangesPage />;
  if (page === 'profile') return <ProfilePage query={query} />;
  if (page === 'timeline') return <TimelinePage query={query} />;
  if (page === 'entities') return id ? <EntityPage id={id} /> : <EntitiesPage query={query} />;
  if (page === 'documents') return id ? <DocumentPage name={id} query={query} /> : <DocumentsPage />;
  if (page === 'sessions') return <SessionsPage query={query} />;
  if (page === 'status') return <StatusPage />;
  return (
    <Heading title="There is no such page">
      <a href={link('memories')}>Go to the memories</a>
    </Heading>
  );
}
