/** The store can't be read or written. Whatever was being written was not kept. */
export class StoreError extends Error {}
