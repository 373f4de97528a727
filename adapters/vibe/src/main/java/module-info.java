/** The adapter for Mistral Vibe. */
module dev.sessioncontrol.vibe {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.toml;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.vibe;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.vibe.VibeAdapter;
}
