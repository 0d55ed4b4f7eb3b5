// The values that the nodes on one path have set, such as the marks on a board.
//
// A trail keeps what each node overwrote. To reach any other node it takes nodes back as far as the
// common basis, and makes the rest.

/** @template Value */
export class Trail {
  /** @type {Map<number, Value | undefined>} */
  values = new Map();
  /** The keys that may have changed, until the reader clears them. @type {Set<number>} */
  touched = new Set();
  #basis;
  #changes;
  #node = 0;
  /** @type {[number, Value | undefined][][]} */
  #overwritten = [];

  /**
   * @param {Uint32Array} basis For each node, the one that it builds on.
   * @param {(node: number) => [number, Value][]} changes The keys and values that a node sets.
   */
  constructor(basis, changes) {
    this.#basis = basis;
    this.#changes = changes;
    this.#set(changes(0));
  }

  /** @param {number} goal */
  travel(goal) {
    const descent = [];
    for (let node = goal; node !== this.#node; ) {
      // A node's basis has a lower number, so the higher of two is not their common one.
      if (node > this.#node) {
        descent.push(node);
        node = this.#basis[node];
      } else {
        this.#set(this.#overwritten.pop()?.reverse() ?? []);
        this.#node = this.#basis[this.#node];
      }
    }
    for (const node of descent.reverse()) this.#overwritten.push(this.#set(this.#changes(node)));
    this.#node = goal;
  }

  /** What the last node overwrote. */
  before() {
    return new Map(this.#overwritten.at(-1)?.toReversed());
  }

  /** Returns what was overwritten. @param {[number, Value | undefined][]} changes */
  #set(changes) {
    return changes.map(([key, value]) => {
      /** @type {[number, Value | undefined]} */
      const old = [key, this.values.get(key)];
      this.values.set(key, value);
      this.touched.add(key);
      return old;
    });
  }
}
