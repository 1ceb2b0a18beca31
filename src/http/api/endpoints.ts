import { deleteSubjectOptionsSchema, deletionReportSchema } from '../../memory/reports/deletion.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import type { Endpoint, EndpointsFor } from './endpoint.js';
import { readingEndpoints } from './endpoints/reading.js';
import { stagingEndpoints } from './endpoints/staging.js';
import { transferEndpoints } from './endpoints/transfer.js';
import { upkeepEndpoints } from './endpoints/upkeep.js';
import { writingEndpoints } from './endpoints/writing.js';

/** A method that is added to the library doesn't compile until it has its row here. */
const endpoints: EndpointsFor<SubjectMemory> = {
  ...writingEndpoints,
  ...readingEndpoints,
  ...stagingEndpoints,
  ...upkeepEndpoints,
  ...transferEndpoints,
};

export const endpointList = Object.entries(endpoints) as [keyof SubjectMemory, Endpoint][];

/** The store's method, since it may reach other subjects, but it travels as a subject's do. */
export const deleteSubjectEndpoint: Endpoint = {
  route: 'POST /delete',
  access: 'write',
  tag: 'Change',
  summary: 'Remove the subject, all that it holds and the keys that name it, beyond recovery',
  options: deleteSubjectOptionsSchema,
  result: deletionReportSchema,
  wholeSubject: true,
  long: true,
};
