/** The adapter for GitHub Copilot CLI. */
module dev.sessioncontrol.copilot {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.yaml;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.copilot;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.copilot.CopilotAdapter;
}
