// It is copied beside the installed peers.
import { createEmulator } from 'emulate';

await createEmulator({ service: 'stripe', port: Number(process.argv[2]) });
