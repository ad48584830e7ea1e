// It is copied beside the installed peers.
import mock from 'stripe-stateful-mock';

mock.createExpressApp().listen(Number(process.argv[2]), '127.0.0.1');
