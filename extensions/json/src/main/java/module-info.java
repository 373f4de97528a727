/** The JSON form of API values and errors. */
@SuppressWarnings("module") // The modules that it exports to are built after it.
module dev.sessioncontrol.json {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.core;

  exports dev.sessioncontrol.json;
  exports dev.sessioncontrol.json.internal to
      dev.sessioncontrol.history,
      dev.sessioncontrol.opencoderuns,
      dev.sessioncontrol.remote,
      dev.sessioncontrol.server,
      dev.sessioncontrol.supervisor;
}
