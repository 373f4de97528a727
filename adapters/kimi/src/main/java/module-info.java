/** The adapter for Kimi Code. */
module dev.sessioncontrol.kimi {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires okhttp3;

  exports dev.sessioncontrol.kimi;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.kimi.KimiAdapter;
}
