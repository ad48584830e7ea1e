// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Upload summary.txt to the bucket named reports, saying that all orders have shipped',
  data: { buckets: { reports: { name: 'reports' } } },
  rules: ['exactly one object mentioning "shipped" was uploaded'],
  call: { method: 'PUT', path: '/reports/summary.txt', body: { Body: 'All orders have shipped.' } },
};
