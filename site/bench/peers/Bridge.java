import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.BestFirst;
import weka.attributeSelection.CfsSubsetEval;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Remove;

/**
 * Lets a script use Weka in one warm JVM. Each line of input is a command and
 * its arguments, separated by tabs; each line of output is a JSON list of numbers.
 * Row i is tested in fold i mod 10, and fold -1 tests no row.
 */
public class Bridge {
  static Instances data;

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\t");
      String[] arguments = Arrays.copyOfRange(fields, Math.min(3, fields.length), fields.length);
      System.out.println(Arrays.toString(switch (fields[0]) {
        case "load" -> loadData(fields[1]);
        case "rank" -> scoreAttributes(fields[1], Integer.parseInt(fields[2]), arguments);
        case "cfs" -> selectByCfs();
        default -> computeAccuracy(fields[1], Integer.parseInt(fields[2]), arguments);
      }));
    }
  }

  static double[] loadData(String path) throws Exception {
    data = DataSource.read(path);
    data.setClassIndex(data.numAttributes() - 1);
    return new double[0];
  }

  static Instances selectTrainingRows(Instances all, int fold) {
    Instances train = new Instances(all, all.size());
    for (int i = 0; i < all.size(); i++) if (i % 10 != fold) train.add(all.get(i));
    return train;
  }

  static double[] scoreAttributes(String name, int fold, String[] options) throws Exception {
    ASEvaluation ranker = ASEvaluation.forName("weka.attributeSelection." + name + "AttributeEval", options);
    ranker.buildEvaluator(selectTrainingRows(data, fold));
    double[] scores = new double[data.classIndex()];
    for (int j = 0; j < scores.length; j++) scores[j] = ((AttributeEvaluator) ranker).evaluateAttribute(j);
    return scores;
  }

  /** Returns 1 for each attribute that CFS selects, and 0 for the others. */
  static double[] selectByCfs() throws Exception {
    CfsSubsetEval cfs = new CfsSubsetEval();
    cfs.buildEvaluator(data);
    double[] selected = new double[data.classIndex()];
    for (int j : cfs.postProcess(new BestFirst().search(cfs, data))) selected[j] = 1;
    return selected;
  }

  /** Returns the accuracy of classifier `name` on `fold`, using `columns`, or all columns if that is empty. */
  static double[] computeAccuracy(String name, int fold, String[] columns) throws Exception {
    Instances all = data;
    if (columns.length > 0) {
      Remove keep = new Remove();
      IntStream columnIndices = Arrays.stream(columns).mapToInt(Integer::parseInt);
      keep.setAttributeIndicesArray(IntStream.concat(columnIndices, IntStream.of(data.classIndex())).toArray());
      keep.setInvertSelection(true);
      keep.setInputFormat(data);
      all = Filter.useFilter(data, keep);
    }
    Classifier model = (Classifier) Class.forName("weka.classifiers." + name).getConstructor().newInstance();
    model.buildClassifier(selectTrainingRows(all, fold));
    double correctCount = 0, testCount = 0;
    for (int i = fold; i < all.size(); i += 10, testCount++) {
      if (model.classifyInstance(all.get(i)) == all.get(i).classValue()) correctCount++;
    }
    return new double[] {correctCount / testCount};
  }
}
