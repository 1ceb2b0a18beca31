import type { Check } from '../../memory/reports/status.js';

export function check(name: Check['name'], status: Check['status'], detail: string, remedy?: string): Check {
  return { name, status, detail, remedy: remedy ?? null, findings: [] };
}
