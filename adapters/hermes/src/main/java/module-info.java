/** The adapter for Hermes. */
module dev.sessioncontrol.hermes {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires okhttp3;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.hermes;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.hermes.HermesAdapter;
}
