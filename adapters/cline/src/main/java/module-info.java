/** The adapter for Cline. */
module dev.sessioncontrol.cline {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.cline;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.cline.ClineAdapter;
}
