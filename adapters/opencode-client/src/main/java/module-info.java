/** Internal: the client of OpenCode's server. Not an API. */
module dev.sessioncontrol.opencodeclient {
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol;
  requires dev.sessioncontrol.support;
  requires okhttp3;

  exports dev.sessioncontrol.opencodeclient.internal;
}
