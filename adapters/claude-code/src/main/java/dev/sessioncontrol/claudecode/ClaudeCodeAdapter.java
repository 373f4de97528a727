package dev.sessioncontrol.claudecode;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.claudecode.internal.ClaudeCodeHarness;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;

/**
 * Lists Claude Code's conversations from its transcripts, and changes them through the user's own
 * copy of the Claude Agent SDK.
 */
public final class ClaudeCodeAdapter implements HarnessAdapter {
  public ClaudeCodeAdapter() {}

  @Override
  public HarnessId id() {
    return HarnessId.CLAUDE_CODE;
  }

  @Override
  public Harness open(HarnessContext context) {
    return new ClaudeCodeHarness(context);
  }
}
