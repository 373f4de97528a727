/** Persistent OpenCode runs on one shared server. */
module dev.sessioncontrol.opencoderuns {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.json;
  requires dev.sessioncontrol.opencodeclient;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.opencoderuns;
}
