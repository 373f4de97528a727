package dev.sessioncontrol.support.internal.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.Json;
import org.jspecify.annotations.Nullable;

/** Makes the counts of a model's call from a harness's numbers, whichever way those overlap. */
public record Tokens(
    @Nullable Long input,
    @Nullable Long output,
    @Nullable Long cacheRead,
    @Nullable Long cacheWrite) {
  /** Takes the numbers as they are stored. A node that is no count is not known. */
  public static Tokens of(
      JsonNode input, JsonNode output, JsonNode cacheRead, JsonNode cacheWrite) {
    return new Tokens(
        Json.count(input), Json.count(output), Json.count(cacheRead), Json.count(cacheWrite));
  }

  /** Takes the cached tokens out of the input, for a harness that counts them there too. */
  public Tokens lessCachedInput() {
    return input == null
        ? this
        : new Tokens(
            Math.max(0, input - orZero(cacheRead) - orZero(cacheWrite)),
            output,
            cacheRead,
            cacheWrite);
  }

  /** Adds reasoning to the output, for a harness that counts it apart. */
  public Tokens plusReasoning(JsonNode reasoning) {
    return output == null
        ? this
        : new Tokens(input, output + orZero(Json.count(reasoning)), cacheRead, cacheWrite);
  }

  /** Returns {@code null} if nothing was counted: harnesses store zeros until a call reports. */
  public @Nullable TokenCounts counts() {
    return (orZero(input) | orZero(output) | orZero(cacheRead) | orZero(cacheWrite)) == 0
        ? null
        : TokenCounts.of(input, output, cacheRead, cacheWrite);
  }

  private static long orZero(@Nullable Long count) {
    return count == null ? 0 : count;
  }
}
