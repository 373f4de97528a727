/** The adapter for any agent that speaks the Agent Client Protocol. */
module dev.sessioncontrol.acp {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;

  exports dev.sessioncontrol.acp;
}
