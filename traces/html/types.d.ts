// What html.cpp writes into the page. A kernel has the fields of the JSON report.

interface Summary {
  file: string;
  entry: string;
  variant: string;
  verdict: string;
  errors: number;
  warnings: number;
  rules: string[];
  part: number;
}

interface Index {
  kernels: Summary[];
  sweep?: string[][];
}

interface Place {
  file: string;
  line: number;
}

interface Citation extends Place {
  label: string;
  text?: string;
  callers?: Place[];
}

interface Finding {
  rule: string;
  severity: string;
  message: string;
  locations: Citation[];
  notes?: string[];
  count: number;
  fix: string;
  args: Record<string, string | number>;
  command?: string;
  edits?: (Place & { column: number; text: string })[];
  witness?: { changes_output: boolean; command?: string };
  task?: { number: number; kernel: string };
}

interface PictureLine extends Place {
  what: string;
  count: number;
  cycles: number;
}

interface Tile {
  core: string;
  memory: string;
  name: string;
  begin: number;
  end: number;
  capacity: number;
  lives: number[];
}

interface Task {
  number: number;
  kernel: string;
  rank: number;
  line: number;
  begin: number;
  end: number;
  critical?: boolean;
  after: number[];
}

interface Picture {
  lines: PictureLine[];
  tracks: { core: string; pipe: string; slices: number[] }[];
  tiles: Tile[];
  tasks: Task[];
}

interface Kernel {
  file: string;
  entry: string;
  arch: string;
  chip: string;
  core: string;
  blocks: number;
  args: Record<string, string | number>;
  instructions: number;
  coverage: { sites: number; reached: number; unreached_lines: Record<string, number[]> };
  obstacle?: { reason: string; detail?: string; location?: Citation };
  findings: Finding[];
  damage: string[];
  sources: Record<string, number>;
  timing?: { cycles: number; microseconds: number; range_microseconds?: number[] };
  explanation?: {
    verdict: string;
    hints?: string[];
    critical_path: (Place & { what: string; core: string; pipe: string; cycles: number })[];
  };
  program?: { tasks: number; kernels: { kernel: string; tasks: number; critical_cycles: number }[] };
  picture?: Picture;
}

/** Where the reader is. It is kept in the address, so that a link leads to the same place. */
interface Route {
  kernel: number;
  tab?: string;
  file?: string;
  line?: number;
}

/** A box of a chart: in cycles from left to right, and in pixels from top to bottom. */
interface Box {
  begin: number;
  end: number;
  top: number;
  height: number;
  hue: number;
  label: string;
  tip: string;
  place?: Place;
  density?: number;
  isMarked?: boolean;
}

interface Scene {
  name: string;
  cycles: number;
  height: number;
  labels: { top: number; text: string }[];
  boxes: Box[];
  arrows?: { from: Box; to: Box }[];
}
