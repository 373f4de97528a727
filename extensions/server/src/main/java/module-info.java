/** Serves the library over stdio, a Unix socket and HTTP. */
module dev.sessioncontrol.server {
  requires transitive dev.sessioncontrol;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.json;
  requires jdk.net;
  requires org.apache.httpcomponents.core5.httpcore5;

  exports dev.sessioncontrol.server;
}
