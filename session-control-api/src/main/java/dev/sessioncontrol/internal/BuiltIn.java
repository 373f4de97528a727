package dev.sessioncontrol.internal;

import dev.sessioncontrol.HarnessId;
import java.util.Set;

/** The harnesses whose doors are in the library's own table. */
public final class BuiltIn {
  public static final Set<HarnessId> HARNESSES =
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

  private BuiltIn() {}
}
