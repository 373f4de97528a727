/** The adapter for OpenCode. */
module dev.sessioncontrol.opencode {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.opencodeclient;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.opencode;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.opencode.OpenCodeAdapter,
      dev.sessioncontrol.opencode.KiloAdapter;
}
