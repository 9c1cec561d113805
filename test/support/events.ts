/** The values of each of an automation's records, oldest first. */
export async function eventsOf({ api, history }, id) {
  return Promise.all((await history(id)).map(async (run) => (await api.getRun(run.id)).event));
}
