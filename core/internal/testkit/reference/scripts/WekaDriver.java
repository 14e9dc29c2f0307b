import java.util.*;
import weka.attributeSelection.*;
import weka.classifiers.Classifier;
import weka.classifiers.rules.JRip;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Usage: WekaDriver TRAIN.arff TEST.arff NAME... Prints a JSON object with the result of each
 * named Weka class at its defaults. The target is the last attribute.
 */
public class WekaDriver {
  public static void main(String[] arguments) throws Exception {
    Instances train = readInstances(arguments[0]), test = readInstances(arguments[1]);
    StringJoiner output = new StringJoiner(",", "{", "}");
    for (String name : Arrays.copyOfRange(arguments, 2, arguments.length)) {
      String result = name.equals("CfsSubsetEval") ? selectSubset(train)
          : name.endsWith("Eval") ? scoreAttributes(name, train) : runClassifier(name, train, test);
      output.add("\"" + name + "\":" + result);
    }
    System.out.println(output);
  }

  static Instances readInstances(String path) throws Exception {
    Instances instances = DataSource.read(path);
    instances.setClassIndex(instances.numAttributes() - 1);
    return instances;
  }

  static String scoreAttributes(String name, Instances train) throws Exception {
    ASEvaluation evaluator = ASEvaluation.forName("weka.attributeSelection." + name, null);
    evaluator.buildEvaluator(train);
    List<Double> scores = new ArrayList<>();
    for (int j = 0; j < train.classIndex(); j++) scores.add(((AttributeEvaluator) evaluator).evaluateAttribute(j));
    return scores.toString();
  }

  static String selectSubset(Instances train) throws Exception {
    CfsSubsetEval evaluator = new CfsSubsetEval();
    evaluator.buildEvaluator(train);
    int[] selected = new BestFirst().search(evaluator, train);
    BitSet subset = new BitSet();
    Arrays.stream(selected).forEach(subset::set);
    return String.format("{\"best_first\":%s,\"merit\":%s,\"with_locally_predictive\":%s}",
        Arrays.toString(selected), evaluator.evaluateSubset(subset), Arrays.toString(evaluator.postProcess(selected)));
  }

  /** Returns one list of labels for J48, and one for each of the seeds 1 to 20 for JRip. */
  static String runClassifier(String name, Instances train, Instances test) throws Exception {
    if (name.equals("J48")) return List.of(predictLabels(new J48(), train, test)).toString();
    List<String> runs = new ArrayList<>();
    for (int seed = 1; seed <= 20; seed++) {
      JRip learner = new JRip();
      learner.setSeed(seed);
      runs.add(predictLabels(learner, train, test));
    }
    return runs.toString();
  }

  static String predictLabels(Classifier classifier, Instances train, Instances test) throws Exception {
    classifier.buildClassifier(train);
    List<Integer> labels = new ArrayList<>();
    for (int i = 0; i < test.numInstances(); i++) labels.add((int) classifier.classifyInstance(test.instance(i)));
    return labels.toString();
  }
}
