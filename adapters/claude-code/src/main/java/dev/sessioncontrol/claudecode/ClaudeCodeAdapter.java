package dev.sessioncontrol.claudecode;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.claudecode.internal.ClaudeCodeHarness;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Set;

/**
 * Lists Claude Code's conversations from its transcripts, and changes them through {@code claude}
 * or the user's own copy of the Claude Agent SDK.
 */
public final class ClaudeCodeAdapter implements HarnessAdapter {
  /**
   * Creates the adapter, and reads nothing yet. A control finds it by itself, unless it is given a
   * list of adapters.
   */
  public ClaudeCodeAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.CLAUDE_CODE;
  }

  /** These are the program's. The SDK has numbers of its own, and gets a notice of its own. */
  @Override
  public List<String> testedVersions() {
    return List.of("2.1.358");
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new ClaudeCodeHarness(context);
  }
}
