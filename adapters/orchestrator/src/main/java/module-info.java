/** The adapter for the supercode orchestrator. */
module dev.sessioncontrol.orchestrator {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires org.xerial.sqlitejdbc;

  exports dev.sessioncontrol.orchestrator;

  provides dev.sessioncontrol.spi.HarnessAdapter with
      dev.sessioncontrol.orchestrator.OrchestratorAdapter;
}
