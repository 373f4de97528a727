/** The adapter for Grok. */
module dev.sessioncontrol.grok {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.toml;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.grok;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.grok.GrokAdapter;
}
