import type { Reporter, TestModule } from 'vitest/node';

/** Ends a run with its totals on one plain line, without colour, for whatever reads a CI log. */
export default class TotalsReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const totals = (['passed', 'failed', 'skipped'] as const).map(
      (state) => `${modules.flatMap(({ children }) => [...children.allTests(state)]).length} ${state}`,
    );
    console.log(totals.join(', '));
  }
}
