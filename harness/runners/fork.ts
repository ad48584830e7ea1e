/** What the runners need of a world. */
export interface Forkable {
  fork(name?: string): Promise<this>;
  close(): Promise<void>;
}
