package dev.sessioncontrol;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that a model read and wrote. The four counts never overlap, whatever the harness's own
 * habit is. One that the harness does not store is absent, not zero.
 *
 * @since 0.2.0
 */
public final class TokenCounts {
  private record Fields(
      OptionalLong input, OptionalLong output, OptionalLong cacheRead, OptionalLong cacheWrite) {}

  private final Fields fields;

  private TokenCounts(Fields fields) {
    this.fields = fields;
  }

  /** Returns counts, with {@code null} for each that is not known. */
  public static TokenCounts of(
      @Nullable Long input,
      @Nullable Long output,
      @Nullable Long cacheRead,
      @Nullable Long cacheWrite) {
    return new TokenCounts(
        new Fields(count(input), count(output), count(cacheRead), count(cacheWrite)));
  }

  /** Returns the input that was neither read from the cache nor written to it. */
  public OptionalLong input() {
    return fields.input;
  }

  /** Returns the output, reasoning included. */
  public OptionalLong output() {
    return fields.output;
  }

  public OptionalLong cacheRead() {
    return fields.cacheRead;
  }

  public OptionalLong cacheWrite() {
    return fields.cacheWrite;
  }

  /** Returns the sum of the counts that are known. */
  public long total() {
    return input().orElse(0) + output().orElse(0) + cacheRead().orElse(0) + cacheWrite().orElse(0);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TokenCounts that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "TokenCounts[input %s, output %s, cache read %s, cache write %s]"
        .formatted(shown(input()), shown(output()), shown(cacheRead()), shown(cacheWrite()));
  }

  private static OptionalLong count(@Nullable Long count) {
    return count == null ? OptionalLong.empty() : OptionalLong.of(count);
  }

  private static String shown(OptionalLong count) {
    return count.isPresent() ? Long.toString(count.getAsLong()) : "unknown";
  }
}
