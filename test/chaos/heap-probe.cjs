/** Preloaded into the soak's engine, which then prints the size of its long-lived heap. */
const { getHeapSpaceStatistics } = require('node:v8');

// The programs that it starts are not measured.
delete process.env.NODE_OPTIONS;
setInterval(() => {
  const old = getHeapSpaceStatistics().find((space) => space.space_name === 'old_space');
  console.error(`heap ${old.space_size}`);
}, 1000).unref();
