/** A client for a served library, and a catalog across hosts. */
module dev.sessioncontrol.remote {
  requires transitive dev.sessioncontrol;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.json;
  requires org.apache.httpcomponents.core5.httpcore5;

  exports dev.sessioncontrol.remote;
}
