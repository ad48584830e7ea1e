// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Add an item with the id A-1001 to the table named shipments',
  data: { tables: { shipments_table: { name: 'shipments', partition_key: 'id' } } },
  rules: ['exactly one table item mentioning "A-1001" was created'],
  call: {
    method: 'POST',
    path: '/',
    operation: 'PutItem',
    body: { TableName: 'shipments', Item: { id: { S: 'A-1001' } } },
  },
};
