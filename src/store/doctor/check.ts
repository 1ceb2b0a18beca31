import type { Check } from '../../memory/reports/diagnosis.js';

export function check(name: Check['name'], status: Check['status'], detail: string, remedy?: string): Check {
  return { name, status, detail, remedy: remedy ?? null, findings: [] };
}
