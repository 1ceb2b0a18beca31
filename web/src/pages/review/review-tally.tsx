import { useCases } from './cases.js';

export function ReviewTally() {
  const { data, more } = useCases();
  if (!data?.length) return null;
  return (
    <span class="tally">
      {data.length}
      {more && '+'}
    </span>
  );
}
