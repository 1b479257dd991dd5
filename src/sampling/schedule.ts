/** Work that comes in rounds: the next is asked for only when all of the last is done. */
export type Lane<Job> = Iterator<Job[], unknown>;

/**
 * Runs jobs, `width` at a time, until there are none or `halted()`. A group of lanes is opened only when a slot would
 * otherwise stand empty, and the lanes of a group take turns. `run` must not reject.
 */
export function schedule<Job>(
  groups: Iterable<Lane<Job>[]>,
  width: number,
  halted: () => boolean,
  run: (job: Job) => Promise<void>,
): Promise<void> {
  interface Round {
    lane: Lane<Job>;
    left: number;
  }
  const unopened = groups[Symbol.iterator]();
  let ready: { job: Job; round: Round }[] = [];
  let head = 0;
  let active = 0;

  function advance(lanes: Lane<Job>[]): void {
    if (head === ready.length) [ready, head] = [[], 0];
    const turns = lanes.flatMap((lane) => {
      const step = lane.next();
      if (step.done) return [];
      const round = { lane, left: step.value.length };
      return step.value.map((job, turn) => ({ job, round, turn }));
    });
    for (const entry of turns.sort((a, b) => a.turn - b.turn)) ready.push(entry);
  }

  return new Promise((resolve, reject) => {
    function fill(): void {
      while (active < width && !halted()) {
        if (head === ready.length) {
          const group = unopened.next();
          if (group.done) break;
          advance(group.value);
          continue;
        }
        const { job, round } = ready[head++]!;
        active++;
        run(job)
          .then(() => {
            active--;
            if (--round.left === 0) advance([round.lane]);
            fill();
          })
          .catch(reject);
      }
      if (active === 0) resolve();
    }
    fill();
  });
}
