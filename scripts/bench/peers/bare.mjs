// The floor: it reads a request and answers with fixed JSON of a customer's size.
import { createServer } from 'node:http';

const body = JSON.stringify({ id: 'cus_1', object: 'customer', padding: 'x'.repeat(520) });
const headers = { 'content-type': 'application/json', 'content-length': body.length };
createServer((request, response) => {
  request.on('end', () => response.writeHead(200, headers).end(body)).resume();
}).listen(Number(process.argv[2]), '127.0.0.1');
