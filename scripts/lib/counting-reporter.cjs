const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's dots, then the skipped tests by name. Writes the counts to the file in its `counts` option. */
module.exports = class CountingReporter extends reporters.Dot {
  constructor(runner, options) {
    super(runner, options);
    const skipped = [];
    runner.on('pending', (test) => skipped.push(test.fullTitle()));
    runner.once('end', () => {
      for (const title of skipped) console.log(`  skipped: ${title}`);
      writeFileSync(options.reporterOption.counts, JSON.stringify(runner.stats));
    });
  }
};
