package dev.sessioncontrol.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The harnesses whose doors are in the library's own table. */
public final class BuiltIn {
  /** Those of 0.1.0. */
  public static final Set<HarnessId> FIRST =
      Set.of(
          HarnessId.CLAUDE_CODE,
          HarnessId.CODEX,
          HarnessId.GEMINI,
          HarnessId.GOOSE,
          HarnessId.GROK,
          HarnessId.HERMES,
          HarnessId.OPENCLAW,
          HarnessId.OPENCODE,
          HarnessId.ORCHESTRATOR,
          HarnessId.PI,
          HarnessId.SUPERCODE);

  /** In 0.1.0 these ids were free, so somebody's own adapter may have one. */
  private static final Set<HarnessId> ADDED_LATER =
      Set.of(
          HarnessId.COPILOT,
          HarnessId.CLINE,
          HarnessId.KILO,
          HarnessId.QWEN,
          HarnessId.KIMI,
          HarnessId.VIBE);

  public static final Set<HarnessId> HARNESSES =
      Stream.concat(FIRST.stream(), ADDED_LATER.stream()).collect(Collectors.toUnmodifiableSet());

  private BuiltIn() {}

  /**
   * Returns whether an adapter was written for 0.1.0 under an id that has since become a built-in
   * one. It keeps that id, and is never handed a door of the table, which it would take for one of
   * its own.
   */
  public static boolean hadItsIdFirst(HarnessAdapter adapter) {
    return ADDED_LATER.contains(adapter.id()) && adapter.knownVerbs().equals(Verbs.FIRST);
  }
}
