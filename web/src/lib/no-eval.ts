import { config } from 'zod/v4/core';

// Otherwise zod tries `new Function` when it makes its first schema, which the content security policy forbids.
config({ jitless: true });
