/** The adapter for goose. */
module dev.sessioncontrol.goose {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.goose;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.goose.GooseAdapter;
}
