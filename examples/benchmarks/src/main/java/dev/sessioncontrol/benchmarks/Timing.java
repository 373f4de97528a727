package dev.sessioncontrol.benchmarks;

import java.util.Arrays;
import java.util.stream.Stream;

/** Times work in milliseconds. */
final class Timing {
  /** One round of work. It must check its own result, so that doing nothing cannot look fast. */
  interface Work {
    void run(int round) throws Exception;
  }

  private Timing() {}

  static double once(Work work) throws Exception {
    return medians(0, 1, work)[0];
  }

  /** Runs the works in turn, round after round, so that all meet the same load. */
  static double[] medians(int warmUps, int rounds, Work... works) throws Exception {
    double[][] millis = new double[works.length][rounds];
    for (int round = 0; round < warmUps + rounds; round++) {
      for (int i = 0; i < works.length; i++) {
        long start = System.nanoTime();
        works[i].run(round);
        if (round >= warmUps) {
          millis[i][round - warmUps] = (System.nanoTime() - start) / 1e6;
        }
      }
    }
    return Stream.of(millis)
        .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[rounds / 2])
        .toArray();
  }
}
