// The in-browser peers, in a worker. Each function loads one part of a job and returns
// the function to time, which returns a function that computes the quality.
import { KMeans, Matrix } from "@saehrimnir/druidjs";
import KNN from "ml-knn";
import { GaussianNB } from "ml-naivebayes";
import { PCA } from "ml-pca";
import Papa from "papaparse";
import { serveRequests } from "../src/remote";

type Request = { datasetName: string; functionName: string; argument: string; partCount: number; totalPartCount: number };
type TimedFunction = () => () => number;
type Rows = number[][];

async function readTable(datasetName: string): Promise<{ x: Rows; y: number[] }> {
  const numbers = new Float64Array(await (await fetch(`data/${datasetName}.f64`)).arrayBuffer());
  const [rows, width] = numbers;
  const getRow = (i: number): Float64Array => numbers.subarray(2 + i * width, 2 + (i + 1) * width);
  return {
    x: Array.from({ length: rows }, (_, i) => Array.from(getRow(i).subarray(0, -1))),
    y: Array.from({ length: rows }, (_, i) => getRow(i)[width - 1]),
  };
}

const sumValues = (values: number[]): number => values.reduce((total, v) => total + v, 0);

/** Returns the sum of squared deviations from the column means, over the first `columnCount` columns. */
function computeSumOfSquares(rows: Rows, columnCount: number): number {
  let total = 0;
  for (let j = 0; j < columnCount; j++) {
    const column = rows.map((row) => row[j]);
    const mean = sumValues(column) / column.length;
    total += sumValues(column.map((v) => (v - mean) ** 2));
  }
  return total;
}

// The keys are the function names of core/bench, which the Python peers share.
const peers: Record<string, (request: Request, part: number) => Promise<TimedFunction>> = {
  async run_kmeans({ datasetName }, part) {
    const { x } = await readTable(datasetName);
    const matrix = Matrix.from(x);
    return () => {
      const clusters: number[][] = new KMeans(matrix, { K: 30, seed: part + 1 }).get_clusters();
      return () => sumValues(clusters.map((members) => computeSumOfSquares(members.map((i) => x[i]), x[0].length)));
    };
  },

  async run_pca({ datasetName, totalPartCount }, part) {
    const all = (await readTable(datasetName)).x;
    const x = all.filter((_, i) => i % totalPartCount === part);
    return () => {
      const pca = new PCA(x);
      pca.predict(x);
      return () => computeSumOfSquares(pca.predict(all, { nComponents: 43 }).to2DArray(), 43) / computeSumOfSquares(all, x[0].length);
    };
  },

  async read_csv({ datasetName }) {
    const file = await (await fetch(`data/${datasetName}.csv`)).arrayBuffer();
    return () => {
      const rows: Rows = Papa.parse(new TextDecoder().decode(file), { dynamicTyping: true, skipEmptyLines: true }).data;
      return () => sumValues(rows.slice(1).map((row) => sumValues(row.map(Math.abs))));
    };
  },

  async run_classifier({ datasetName, argument, totalPartCount }, fold) {
    const { x, y } = await readTable(datasetName);
    const isTrainRow = (_: unknown, i: number): boolean => i % totalPartCount !== fold;
    const isTestRow = (_: unknown, i: number): boolean => i % totalPartCount === fold;
    return () => {
      const model = argument === "knn" ? new KNN(x.filter(isTrainRow), y.filter(isTrainRow), { k: 1 }) : new GaussianNB();
      if (argument !== "knn") model.train(x.filter(isTrainRow), y.filter(isTrainRow));
      const predicted: number[] = model.predict(x.filter(isTestRow));
      return () => y.filter(isTestRow).filter((label, i) => label === predicted[i]).length / predicted.length;
    };
  },
};

serveRequests(async (request: Request) => {
  const measurement = { seconds: 0, quality: [] as number[] };
  for (let part = 0; part < request.partCount; part++) {
    const runTimed = await peers[request.functionName](request, part);
    const startTime = performance.now();
    const computeQuality = runTimed();
    measurement.seconds += (performance.now() - startTime) / 1000;
    measurement.quality.push(computeQuality());
  }
  return measurement;
});
