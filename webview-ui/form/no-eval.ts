import * as z from 'zod';

// Before any schema is built, or zod tries `new Function`, which the page's security policy forbids.
z.config({ jitless: true });
