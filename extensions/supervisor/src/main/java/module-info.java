/** Supervises agents that run in tmux. */
module dev.sessioncontrol.supervisor {
  requires transitive dev.sessioncontrol;
  requires com.fasterxml.jackson.databind;
  requires dev.sessioncontrol.host;
  requires dev.sessioncontrol.support;
  requires java.sql;
  requires jdk.httpserver;
  requires org.xerial.sqlitejdbc;
  requires static dev.sessioncontrol.json;
  requires static dev.sessioncontrol.server;

  exports dev.sessioncontrol.supervisor;
}
