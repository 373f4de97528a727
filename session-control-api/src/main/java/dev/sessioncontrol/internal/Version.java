package dev.sessioncontrol.internal;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** The three numbers of a release. */
public record Version(int major, int minor, int patch) {
  private static final Pattern NUMBERS =
      Pattern.compile("(?<![\\d.])(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})");
  private static final Comparator<Version> ORDER =
      Comparator.comparingInt(Version::major)
          .thenComparingInt(Version::minor)
          .thenComparingInt(Version::patch);

  /** Returns the first version in a program's output. */
  public static Optional<Version> find(String text) {
    return NUMBERS
        .matcher(text)
        .results()
        .findFirst()
        .map(
            found ->
                new Version(
                    Integer.parseInt(found.group(1)),
                    Integer.parseInt(found.group(2)),
                    Integer.parseInt(found.group(3))));
  }

  public boolean isBefore(Version other) {
    return ORDER.compare(this, other) < 0;
  }

  @Override
  public String toString() {
    return major + "." + minor + "." + patch;
  }
}
