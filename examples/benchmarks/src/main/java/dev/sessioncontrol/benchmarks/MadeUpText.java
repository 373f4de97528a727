package dev.sessioncontrol.benchmarks;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes prose and the output of tools from made-up words, of which a few are common and most are
 * rare.
 */
final class MadeUpText {
  private static final List<String> COMMONEST =
      List.of(
          "the a to and of is in that it for with this not test file error run fix build value return class"
              .split(" ", -1));
  private static final int WORDS = 50_000;

  private final Random random;
  private final List<String> words = new ArrayList<>(COMMONEST);

  MadeUpText(Random random) {
    this.random = random;
    while (words.size() < WORDS) {
      StringBuilder word = new StringBuilder();
      for (int syllables = 1 + random.nextInt(3); syllables > 0; syllables--) {
        word.append(letterOf("bcdfghlmnprstvw")).append(letterOf("aeiou"));
        word.append(random.nextBoolean() ? letterOf("lnrst") : "");
      }
      words.add(word.toString());
    }
  }

  /** Returns a number whose logarithm is spread normally. */
  double around(double median, double spread) {
    return median * Math.exp(spread * random.nextGaussian());
  }

  String prose(double length) {
    return upTo(length, " ", () -> capitalised(sentence(12)) + ".");
  }

  String chinese(double length) {
    return upTo(length / 3, "", () -> Character.toString(0x4E00 + random.nextInt(400)));
  }

  String output(double length) {
    int kind = random.nextInt(3);
    return upTo(
        length,
        "\n",
        () ->
            switch (kind) {
              case 0 ->
                  random.nextInt(900)
                      + "\t    "
                      + name()
                      + " = "
                      + name()
                      + "(\""
                      + sentence(2)
                      + "\");";
              case 1 -> path() + ":" + random.nextInt(900) + ": " + name() + "(" + name() + ")";
              default -> "[INFO] " + hex(10) + " " + sentence(7);
            });
  }

  String path() {
    return "src/" + word() + "/" + word() + "/" + capitalised(name()) + ".java";
  }

  String hex(int length) {
    byte[] bytes = new byte[length / 2];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private String name() {
    return word() + (random.nextBoolean() ? "_" + word() : capitalised(word()));
  }

  private String sentence(int length) {
    return Stream.generate(this::word).limit(length).collect(Collectors.joining(" "));
  }

  /** A word's share falls with its rank, as Zipf's law has it. */
  private String word() {
    return words.get((int) (3 * Math.pow(WORDS / 3.0, random.nextDouble())) - 3);
  }

  private String letterOf(String letters) {
    return Character.toString(letters.charAt(random.nextInt(letters.length())));
  }

  private static String capitalised(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  private static String upTo(double length, String separator, Supplier<String> pieces) {
    StringBuilder text = new StringBuilder(pieces.get());
    while (text.length() < length) {
      text.append(separator).append(pieces.get());
    }
    return text.toString();
  }
}
