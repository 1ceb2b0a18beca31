import { useQuery } from '../../lib/use-query.js';
import { loadCases } from './cases.js';

export function ReviewTally() {
  const { data } = useQuery(loadCases);
  if (!data?.cases.length) return null;
  return (
    <span class="tally">
      {data.cases.length}
      {data.more && '+'}
    </span>
  );
}
