/** Names the tests that did not run, which Vitest only counts. */
export class SkippedReporter {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    if (skipped.length === 0 || process.argv.some((word) => /^(-t|--testNamePattern)/.test(word))) return;
    console.log('Skipped for want of a server, a browser or another tool, which .ci/run installs:');
    for (const { module, fullName } of skipped) console.log(`  ${module.relativeModuleId}: ${fullName}`);
  }
}
