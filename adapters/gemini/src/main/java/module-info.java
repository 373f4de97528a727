/** The adapter for Gemini CLI. */
module dev.sessioncontrol.gemini {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.gemini;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.gemini.GeminiAdapter;
}
