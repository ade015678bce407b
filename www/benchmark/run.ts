// One run of the benchmark. Each engine has a fresh detector, gets the same comments, and sees each of them once.
import type { Analysis, Detector, Engine } from "../lib/types.js";
import { loadHintModel } from "../site/models.js";
import { reasonOf } from "../widget/report.js";
import { commentWriter } from "./comments.js";
import type { Gpu } from "./device.js";
import { ENGINE_NAMES, type Results, type Row } from "./results.js";
import { affordable, FULL_PLAN, nameOf, SOFTWARE_PLAN, time, type Work } from "./work.js";

export interface Job {
  model: File | undefined;
  gpu: Gpu | undefined;
  signal: AbortSignal;
  onStep(step: string): void;
}

export class Run {
  readonly #job: Job;
  readonly #write = commentWriter();
  /** The engines that are still in the race. */
  readonly #detectors = new Map<Engine, Detector>();
  readonly #opened: Detector[] = [];
  readonly #results: Results;

  constructor(job: Job) {
    this.#job = job;
    this.#results = { file: job.model?.name, method: "", gpu: job.gpu, warmUp: [], timed: [], compared: 0, difference: 0 };
  }

  async finish(): Promise<Results> {
    // Disposal is also what ends a batch that is under way.
    const release = () => this.#opened.forEach((detector) => detector.dispose());
    this.#job.signal.addEventListener("abort", release);
    try {
      await this.#measure();
      return this.#results;
    } finally {
      release();
    }
  }

  async #measure(): Promise<void> {
    const { gpu } = this.#job;
    const { warmUp, timed } = this.#results;
    const plan = gpu?.software ? SOFTWARE_PLAN : FULL_PLAN;
    const [single, batch] = plan;

    warmUp.push(await this.#open(gpu ? ["cpu", "webgpu"] : ["cpu"]));
    warmUp.push(await this.#race("First comment", { ...single, calls: 1 }));
    warmUp.push(await this.#race(`First batch of ${batch.size}`, { ...batch, calls: 1 }));

    const singly = await this.#race(nameOf(single), single);
    const inBatches = await this.#race(nameOf(batch), batch);
    const large = affordable(plan, Math.max(...Object.values(inBatches.ms)));
    if (large.size < plan[2].size) this.#results.cutFrom = plan[2].size;
    const inBulk = await this.#race(nameOf(large), large);
    timed.push(singly, inBatches, inBulk);

    await this.#step("Letting “auto” choose");
    const auto = await this.#load("auto");
    const endsOn = async (work: Work): Promise<Engine> => {
      await time(auto, work, this.#write(work.size * work.calls));
      return auto.engine;
    };
    if (gpu && !gpu.software) {
      // "auto" starts WebGPU in the background once it meets slow work. It gets as long as that took above.
      await endsOn(large);
      await pause(warmUp.reduce((ms, row) => ms + (row.ms.webgpu ?? 0), 0));
    }
    inBulk.auto = await endsOn(large);
    inBatches.auto = await endsOn(batch);
    singly.auto = await endsOn(single);
  }

  #open(engines: Engine[]): Promise<Row> {
    return this.#row("Download and open", engines, async (engine) => {
      const start = performance.now();
      this.#detectors.set(engine, await this.#load(engine));
      return performance.now() - start;
    });
  }

  async #load(engine: Engine | "auto"): Promise<Detector> {
    const detector = await loadHintModel(this.#job.model, engine);
    this.#opened.push(detector);
    this.#job.signal.throwIfAborted();
    this.#results.method = detector.method;
    return detector;
  }

  async #race(name: string, work: Work): Promise<Row> {
    const texts = this.#write(work.size * work.calls);
    const answers: Partial<Record<Engine, Analysis[]>> = {};
    const row = await this.#row(name, [...this.#detectors.keys()], async (engine) => {
      const { ms, analyses } = await time(this.#detectors.get(engine) as Detector, work, texts);
      answers[engine] = analyses;
      return ms;
    });
    if (answers.cpu && answers.webgpu) this.#compare(answers.cpu, answers.webgpu);
    return row;
  }

  /** If WebGPU fails, that is a result, and the CPU carries on. */
  async #row(name: string, engines: Engine[], measure: (engine: Engine) => Promise<number>): Promise<Row> {
    const row: Row = { name, ms: {} };
    for (const engine of engines) {
      await this.#step(`${name}, on ${ENGINE_NAMES[engine]}`);
      try {
        row.ms[engine] = await measure(engine);
      } catch (error) {
        if (engine === "cpu" || this.#job.signal.aborted) throw error;
        this.#detectors.delete(engine);
        this.#results.gpuFailure = reasonOf(error);
      }
    }
    return row;
  }

  /** A missing or NaN probability makes the difference NaN, which is no agreement. */
  #compare(cpu: Analysis[], webgpu: Analysis[]): void {
    const results = this.#results;
    results.compared += cpu.length;
    for (const [index, { labels }] of cpu.entries()) {
      for (const [label, { probability }] of Object.entries(labels)) {
        const other = webgpu[index]?.labels[label]?.probability ?? NaN;
        results.difference = Math.max(results.difference, Math.abs(probability - other));
      }
    }
  }

  /** Lets the page draw the step's name before the clock starts. */
  async #step(step: string): Promise<void> {
    this.#job.signal.throwIfAborted();
    this.#job.onStep(step);
    await pause(50);
    this.#job.signal.throwIfAborted();
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
