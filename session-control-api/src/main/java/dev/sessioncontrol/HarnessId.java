package dev.sessioncontrol;

import dev.sessioncontrol.internal.Text;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names a harness. A value and not an enum, so that a third party's adapter can add one. */
public final class HarnessId implements Comparable<HarnessId> {
  private static final Pattern GRAMMAR = Pattern.compile("[a-z][a-z0-9-]{0,63}");

  public static final HarnessId CLAUDE_CODE = of("claude-code");
  public static final HarnessId CODEX = of("codex");
  public static final HarnessId PI = of("pi");
  public static final HarnessId OPENCODE = of("opencode");
  public static final HarnessId GROK = of("grok");
  public static final HarnessId GEMINI = of("gemini");
  public static final HarnessId GOOSE = of("goose");
  public static final HarnessId HERMES = of("hermes");
  public static final HarnessId OPENCLAW = of("openclaw");
  public static final HarnessId ORCHESTRATOR = of("orchestrator");

  /** The native store, which has supercode's layout. */
  public static final HarnessId SUPERCODE = of("supercode");

  /**
   * GitHub Copilot CLI.
   *
   * @since 0.2.0
   */
  public static final HarnessId COPILOT = of("copilot");

  /**
   * Cline.
   *
   * @since 0.2.0
   */
  public static final HarnessId CLINE = of("cline");

  /**
   * Kilo.
   *
   * @since 0.2.0
   */
  public static final HarnessId KILO = of("kilo");

  /**
   * Qwen Code.
   *
   * @since 0.2.0
   */
  public static final HarnessId QWEN = of("qwen");

  /**
   * Kimi Code.
   *
   * @since 0.2.0
   */
  public static final HarnessId KIMI = of("kimi");

  /**
   * Mistral Vibe.
   *
   * @since 0.2.0
   */
  public static final HarnessId VIBE = of("vibe");

  private final String value;

  private HarnessId(String value) {
    this.value = value;
  }

  /**
   * Returns the id with this name.
   *
   * @throws SessionControlException {@code UNKNOWN_HARNESS}, unless the name is made of lower-case
   *     letters, digits and hyphens
   */
  public static HarnessId of(String name) {
    String trimmed = name.strip();
    if (!GRAMMAR.matcher(trimmed).matches()) {
      throw SessionControlException.of(
          Reason.UNKNOWN_HARNESS,
          Text.quoted(name) + " is not a harness id. Ids are lower case, such as codex.");
    }
    return new HarnessId(trimmed);
  }

  /** Returns the name used on the wire and on the command line. */
  public String value() {
    return value;
  }

  @Override
  public int compareTo(HarnessId other) {
    return value.compareTo(other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HarnessId that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  @Override
  public String toString() {
    return value;
  }
}
