import { columnOf, columnsOf, DataFrame, derived, type Frame, mend } from "./frame.js";
import { concat, keysOf, positionsByKey } from "./joins.js";
import { isMissing, keysInOrder, present, REDUCTIONS, SCANS, type Scalar } from "./scalars.js";

// `groupby`, with danfo's methods and column names. As in pandas, groups are sorted, and a row with a missing key is in none.

interface Group {
  key: Scalar[];
  positions: number[];
}

const reductions = new Map<string, (cells: Scalar[]) => Scalar>(Object.entries(REDUCTIONS));
const scans = new Map(Object.entries(SCANS).map(([name, scan]) => [name.toLowerCase(), scan]));

const at = (cells: Scalar[], { positions }: Group) => positions.map((position) => cells[position]!);

class Groupby {
  constructor(
    private readonly frame: Frame,
    private readonly by: string[],
    private readonly list: Group[],
    private readonly chosen?: string[],
  ) {}

  get ngroups(): number {
    return this.list.length;
  }

  get groups(): object {
    const columns = (group: Group) => this.columns().map((name) => [name, at(columnOf(this.frame, name), group)]);
    return Object.fromEntries(this.list.map((group) => [group.key.join("-"), Object.fromEntries(columns(group))]));
  }

  col(names = this.frame.columns.filter((name) => !this.by.includes(name))): Groupby {
    for (const name of names) columnOf(this.frame, name);
    return new Groupby(this.frame, this.by, this.list, names);
  }

  getGroup(key: Scalar[]): Frame {
    const group = this.list.find((group) => keysInOrder(group.key, key) === 0);
    if (!group) throw new Error(`There is no group ${JSON.stringify(key)}.`);
    return this.rowsOf(group, [...new Set([...this.by, ...this.columns()])]);
  }

  /** A row for each group. With a cumulative operation among them, a row for each row of the frame. */
  agg(operations: Record<string, string | string[]>): Frame {
    const wanted = Object.entries(operations).flatMap(([name, list]) =>
      [list].flat().map((operation) => ({ name, operation })),
    );
    const figures = wanted.map(({ name, operation }) => {
      const compute = reductions.get(operation) ?? scans.get(operation);
      if (!compute)
        throw new Error(
          `There is no operation "${operation}". Use ${[...reductions.keys(), ...scans.keys()].join(", ")}.`,
        );
      const cells = columnOf(this.frame, name);
      return this.list.map((group) => compute(at(cells, group)));
    });
    const columns = [...this.by, ...wanted.map(({ name, operation }) => `${name}_${operation}`)];
    if (!wanted.some(({ operation }) => scans.has(operation)))
      return new DataFrame(
        this.list.map(({ key }, i) => [...key, ...figures.map((figure) => figure[i])]),
        { columns },
      );
    const keys = this.by.map((name) => columnOf(this.frame, name));
    return derived(this.frame, [...keys, ...figures.map((figure) => this.inRowOrder(figure))], { columns });
  }

  apply(compute: (group: Frame) => Frame): Frame {
    // Where the groups hold the key columns too, danfo tells the two apart by a suffix.
    const keyNames = this.by.map((name) => (this.columns().includes(name) ? `${name}_Group` : name));
    const dfList = this.list.map((group) => {
      const result = compute(this.rowsOf(group, this.columns()));
      const rows = (result.$isSeries ? [result.values] : result.values) as Scalar[][];
      const names = !result.$isSeries
        ? result.columns
        : result.index.length > 1
          ? result.index.map(String)
          : ["applyOps"];
      return new DataFrame(
        rows.map((row) => [...group.key, ...row]),
        { columns: [...keyNames, ...names] },
      );
    });
    return concat({ dfList, axis: 0 });
  }

  size(): Frame {
    return this.apply(({ index }) => new DataFrame([[index.length]], { columns: ["applyOps"] }));
  }

  first(): Frame {
    return this.presentAt(0);
  }

  last(): Frame {
    return this.presentAt(-1);
  }

  /** One operation on every chosen column. */
  each(operation: string): Frame {
    return this.agg(Object.fromEntries((this.chosen ?? this.col().columns()).map((name) => [name, operation])));
  }

  private presentAt(place: number): Frame {
    return this.apply((group) =>
      derived(
        group,
        columnsOf(group).map((cells) => [present(cells).at(place) ?? null]),
        { index: [0] },
      ),
    );
  }

  private columns(): string[] {
    return this.chosen ?? this.frame.columns;
  }

  private rowsOf(group: Group, columns: string[]): Frame {
    const cells = columns.map((name) => at(columnOf(this.frame, name), group));
    return derived(this.frame, cells, { columns, index: at(this.frame.index, group) });
  }

  private inRowOrder(figures: (Scalar | Scalar[])[]): Scalar[] {
    const cells: Scalar[] = this.frame.index.map(() => null);
    for (const [i, figure] of figures.entries())
      for (const [nth, position] of this.list[i]!.positions.entries())
        cells[position] = Array.isArray(figure) ? figure[nth]! : figure;
    return cells;
  }
}

for (const name of Object.keys({ ...REDUCTIONS, ...SCANS })) {
  Object.assign(Groupby.prototype, {
    [name](this: Groupby) {
      return this.each(name.toLowerCase());
    },
  });
}

mend([DataFrame], () => ({
  groupby(by: string[]) {
    const keys = keysOf(this, by);
    const groups = [...positionsByKey(keys).values()]
      .map((positions) => ({ key: keys[positions[0]!]!, positions }))
      .filter(({ key }) => !key.some(isMissing))
      .sort((a, b) => keysInOrder(a.key, b.key));
    return new Groupby(derived(this, columnsOf(this)), by, groups);
  },
}));
