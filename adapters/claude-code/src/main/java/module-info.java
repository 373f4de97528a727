/** The adapter for Claude Code. */
module dev.sessioncontrol.claudecode {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.claudecode;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.claudecode.ClaudeCodeAdapter;
}
